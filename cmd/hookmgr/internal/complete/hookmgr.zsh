#compdef hookmgr
# Completion for hookmgr in zsh, after compinit: eval "$(hookmgr completion zsh)"
_hookmgr() {
  local -a replies
  replies=(${(f)"$(hookmgr __complete zsh "${(@Q)words[1,CURRENT]}" 2>/dev/null)"})
  case $replies[1] in
    $'\tfile') _files ;;
    $'\tfolder') _files -/ ;;
    *) _describe hookmgr replies ;;
  esac
}
if [[ $funcstack[1] == _hookmgr ]]; then
  _hookmgr "$@"
else
  compdef _hookmgr hookmgr
fi
