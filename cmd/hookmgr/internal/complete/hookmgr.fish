# Completion for hookmgr in fish: hookmgr completion fish | source
function __hookmgr_complete
    set -l current (commandline -ct)
    set -l replies (hookmgr __complete fish (commandline -opc) "$current" 2>/dev/null)
    switch "$replies[1]"
        case \tfile
            __fish_complete_path "$current"
        case \tfolder
            __fish_complete_directories "$current"
        case '*'
            string join \n -- $replies
    end
end
complete -c hookmgr -f -a '(__hookmgr_complete)'
