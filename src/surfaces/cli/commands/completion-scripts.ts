// The scripts that `waysign completion` prints. Each only asks waysign for the candidates, so it stays right
// through upgrades. The answer is lines of "word<TAB>meaning". If there are none, the shell offers files.

import { COMPLETE_WORD } from "../command.ts";

const ASK = `waysign ${COMPLETE_WORD}`;

// macOS has bash 3.2, without mapfile. Bash cuts --host=claude into three words.
const bash = `_waysign() {
  local word meaning words=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do
    [ "$word" = "=" ] || words+=("$word")
  done
  [ "$word" != "=" ] || words+=("")
  COMPREPLY=()
  while IFS=$'\\t' read -r word meaning; do
    [ -z "$word" ] || COMPREPLY+=("$word")
  done <<<"$(${ASK} "\${words[@]}" 2>/dev/null)"
}
complete -o default -F _waysign waysign`;

// In a folder of `fpath`, zsh runs this file as the function's first call. When it is sourced, it must
// register itself.
const zsh = `#compdef waysign
_waysign() {
  local answer="$(${ASK} "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"
  [[ -n $answer ]] || { _files; return }
  local -a candidates=("\${(@f)answer}")
  candidates=("\${(@)candidates/$'\\t'/:}")
  _describe waysign candidates
}
if [[ $funcstack[1] == _waysign ]]; then _waysign "$@"; else compdef _waysign waysign; fi`;

const fish = `function __waysign_candidates
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l answer (${ASK} $words[2..] "$current" 2>/dev/null)
    if set -q answer[1]
        printf '%s\\n' $answer
    else
        __fish_complete_path "$current"
    end
end
complete -c waysign -f -a '(__waysign_candidates)'`;

export const SCRIPTS = { bash, zsh, fish };

export const SHELLS = Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[];
