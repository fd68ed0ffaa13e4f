# Completion for hookmgr in bash: eval "$(hookmgr completion bash)"
_hookmgr() {
  local reply
  COMPREPLY=()
  while IFS= read -r reply; do
    if [[ $reply == $'\t'* ]]; then
      compopt -o default 2>/dev/null
    else
      COMPREPLY+=("$reply")
    fi
  done < <(hookmgr __complete bash "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
}
complete -F _hookmgr hookmgr
