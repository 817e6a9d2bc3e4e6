import { Problem } from '@sexton/model';

/** Each script only calls `sexton __complete`, so it never goes out of date. */
const SCRIPTS: Readonly<Record<string, string>> = {
  bash: `_sexton() {
  local word
  COMPREPLY=()
  while IFS=$'\\t' read -r word _; do
    case $word in
      :0) ;;
      :*) compopt +o default 2>/dev/null ;;
      *) COMPREPLY+=("$word") ;;
    esac
  done < <(sexton __complete "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _sexton sexton`,

  zsh: `#compdef sexton
_sexton() {
  local -a lines
  lines=("\${(@f)$(sexton __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)}")
  if [[ \${lines[-1]} == :0 ]]; then
    _files
  else
    lines=("\${(@)lines[1,-2]/$'\\t'/:}")
    _describe sexton lines
  fi
}
if [[ \${funcstack[1]} == _sexton ]]; then _sexton; else compdef _sexton sexton; fi`,

  fish: `function __sexton
  set -l typed (commandline -ct)
  set -l lines (sexton __complete (commandline -opc)[2..] "$typed" 2>/dev/null)
  if test "$lines[-1]" = :0
    __fish_complete_path "$typed"
  else
    string match -v -- ':*' $lines
  end
end
complete -c sexton -f -a '(__sexton)'`,
};

export async function printScript(_flags: object, shell: string): Promise<number> {
  const script = Object.hasOwn(SCRIPTS, shell) ? SCRIPTS[shell] : undefined;
  if (!script)
    throw new Problem('input', `There is completion for bash, zsh and fish, and none for "${shell}".`);
  process.stdout.write(`${script}\n`);
  return 0;
}
