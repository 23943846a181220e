export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

/** The whole answer where a path belongs, since the shell completes those best. */
export const FILES = ":files";

/**
 * Each asks Postbook at every Tab, so it cannot go stale. The answer has a candidate on each line, with a tab before
 * its description. Neither the typed words nor the answer are ever evaluated.
 */
export const SCRIPTS: Record<Shell, string> = {
  bash: `_postbook() {
  # Bash splits words at = and : too, so those that had no space between them are joined again.
  local line=\${COMP_LINE:0:COMP_POINT} words=("") piece candidate
  for piece in "\${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    [[ $line == [[:space:]]* ]] && words+=("")
    line=\${line#"\${line%%[![:space:]]*}"}
    words[\${#words[@]}-1]+=\${line:0:\${#piece}}
    line=\${line:\${#piece}}
  done
  local kept=\${words[\${#words[@]}-1]%"$2"}
  COMPREPLY=()
  while IFS=$'\\t' read -r candidate _; do
    [[ -z $candidate || $candidate == ${FILES} ]] || COMPREPLY+=("\${candidate#"$kept"}")
  done <<< "$(postbook completion bash -- "\${words[@]:1}" 2> /dev/null)"
}
complete -o default -F _postbook postbook`,

  zsh: `#compdef postbook
_postbook() {
  local -a answer
  answer=(\${(f)"$(postbook completion zsh -- "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2> /dev/null)"})
  if [[ $answer == ${FILES} ]]; then
    compset -P '--*='
    _files
  else
    answer=("\${(@)answer//:/\\\\:}")
    answer=("\${(@)answer/$'\\t'/:}")
    _describe postbook answer
  fi
}
if [[ $funcstack[1] == _postbook ]]; then _postbook; else compdef _postbook postbook; fi`,

  fish: `function __postbook_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l current (commandline -ct)
    set -l answer (postbook completion fish -- $words "$current" 2> /dev/null)
    if test "$answer" = ${FILES}
        __fish_complete_path "$current"
    else
        string join \\n -- $answer
    end
end
complete -c postbook -f -a '(__postbook_complete)'`,
};
