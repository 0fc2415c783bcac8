import { signs, startingWith, type Family } from '../sign';

/**
 * How bash, dash and zsh begin an error: `/bin/bash: line 1: `, `sh: 1: `, `(eval):cd:1: ` or
 * `./run.sh: line 3: `.
 */
export const SHELL_PREFIX = String.raw`(?:\S*sh(?:\.exe)?|\(eval\)|environment)(?::(?: ?(?:eval|-c|line \d+|\d+)|[a-z.]+(?=:\d)))*: `;

const said = (rest: RegExp): RegExp => new RegExp(`^${SHELL_PREFIX}(?:${rest.source})`);
const isInCommand = (name: string, command: string): boolean => command.includes(name);

const NOT_FOUND = /(?<name>[^:\n]+): (?:command )?not found$/;
const OF_WINDOWS =
  /^(?:[A-Z][a-z]+-[A-Z][A-Za-z]+|del|copy|move|ren|cls|rd|md|call|Select|ForEach|Where|\$?env|=)$/;

export const shell: Family = {
  launchers:
    /^(?:(?:sudo|nice|stdbuf|env)(?: -[un] \S+| -\S+| \w+=\S*)*|g?timeout(?: -[sk] \S+| -\S+)* \d\S*|xargs(?: -[IndLP] \S+| -\S+)*|command(?! -[vV])|time|nohup|setsid|exec|builtin|winpty|rtk) (?=\S)/,
  readers: startingWith(`cd pushd popd pwd echo printf true false : exit export unset set source \\.
    sleep wait read kill pkill killall ps pgrep pidof lsof fuser ss netstat which type command whereis hash
    test \\[\\[? env printenv date whoami id uname hostname journalctl dmesg systemctl man jobs tmux \\S+_logs?`),
  speakers: startingWith('which type command'),
  probes:
    startingWith(`test \\[\\[? which type command whereis hash pgrep pkill pidof killall lsof fuser ps printenv
    systemctl_(?:is-\\S+|status)`),
  scripts: /^(?:(?:ba|z|da)?sh \S|\S+\.sh(?= |$))/,
  checks: startingWith('shellcheck bats'),
  signs: [
    ...signs(
      'path-not-found',
      // After a failed `cd`, the rest of the command ran in the wrong folder.
      { rank: 'overriding', topic: 'folder', when: isInCommand },
      said(/(?:cd|pushd): (?<name>.+): No such file or directory/),
      said(/cd: can't cd to (?<name>.+)/),
      /^(?:\S*sh:|\(eval\):)?cd:(?:\d+:)? no such file or directory: (?<name>.+)/,
    ),
    ...signs(
      'no-match',
      {},
      /^(?:\S*\/)?which: no \S+ in /,
      said(/(?:type|command|hash): \S+: not found/),
      /^[\w.+-]+ not found$/,
    ).map((sign) => ({
      ...sign,
      when: (_: string, command: string) => /\b(?:which|type|command|hash) /.test(command),
    })),
    ...signs(
      'shell-syntax',
      { topic: 'dialect', when: (name) => OF_WINDOWS.test(name) },
      said(NOT_FOUND),
      said(/command not found: (?<name>.+)/),
    ),
    ...signs(
      'shell-syntax',
      {
        topic: 'dialect',
        when: (_, command) => /\b(?:cd|dir) (?:.* )?\/[a-z](?::\S+)?(?= |$)/i.test(command),
      },
      said(/cd: too many arguments/),
      /^dir: cannot access '\/[a-zA-Z](?::\S+)?'/,
    ),
    ...signs(
      'path-not-found',
      // In another shell, the program would have received the pattern and reported a missing file.
      { when: (name, command) => /^[^-[?][^[?]*\*[^[?]*$/.test(name) && !/-i?name /.test(command) },
      said(/no matches found: (?<name>.+)/),
    ),
    ...signs(
      'shell-syntax',
      { topic: 'glob' },
      said(
        /no matches found: (?<name>.+)|bad pattern: |unknown (?:file attribute|sort specifier)|number expected/,
      ),
    ),
    ...signs(
      'shell-syntax',
      { topic: 'line-endings' },
      said(/.*\^M: bad interpreter|\$'\\r': command not found/),
    ),
    ...signs('path-not-found', {}, said(/(?<name>\S*\/\S+): not found$/)),
    ...signs(
      'program-missing',
      {},
      said(NOT_FOUND),
      said(/command not found: (?<name>.+)/),
      said(/(?:\S+: )?(?<name>\S+): bad interpreter: No such file/),
      /^(?:sudo|pyenv|rbenv|asdf): (?<name>[^:\s]+): command not found/,
      /^(?:(?:\/usr)?\/bin\/)?(?:env|xargs|timeout|nohup): (?:failed to run command )?['‘]?(?<name>[\w.+-]+)['’]?: No such file/,
      /^(?:Command '(?<name>[^']+)' not found|fish: Unknown command)/,
      /^xcrun: error: (?:unable to find utility|invalid active developer path)|^xcode-select: (?:error|note): /,
    ),
    ...signs(
      'shell-syntax',
      {},
      said(
        /(?:[Ss]yntax error|parse error|unexpected EOF|unmatched |.*[Bb]ad substitution$|.*: event not found)/,
      ),
      said(
        /cd: too many arguments|.*: ambiguous redirect$|.*not a valid identifier$|read-only variable: |=\S* not found$/,
      ),
      said(
        /(?:\[|test): .*(?:operator expected|too many arguments|missing `\]'|expression expected|unexpected operator)|conditional binary operator/,
      ),
      said(/warning: here-document at line \d+ delimited by end-of-file/),
    ),
    ...signs(
      'permission',
      { topic: 'not-executable' },
      said(/(?<name>\.{1,2}\/\S+): Permission denied/),
      said(/permission denied: (?<name>\.{1,2}\/\S+)/),
    ),
    ...signs(
      'permission',
      {},
      /^sudo: (?:a (?:password|terminal) is required|no tty present|.*"no new privileges")|^\S+ is not in the sudoers file/,
      /^E: .*(?:are you root\?|Permission denied\)$)|^.*: must be (?:run as )?root\b|^Failed to .*: (?:Interactive authentication required|Access denied)/,
    ),
    ...signs('too-large', {}, /^\S+: .*[Aa]rgument list too long/),
    ...signs(
      'script-error',
      {},
      /^(?:\S+: line \d+: +\d+ )?(?:Segmentation fault|Aborted|Bus error|Illegal instruction|Abort trap)(?:: \d+)?(?: +\(core dumped\).*| {2}.*)?$/,
      said(/\S+: unbound variable$/),
    ),
    ...signs('check-failed', {}, /^ *\^-*\^? SC\d+ \((?:error|warning)\)/),
  ],
  exitCodes: [
    { command: /^/, codes: [127], cause: 'program-missing' },
    { command: /^/, codes: [134, 136, 139], cause: 'script-error' },
  ],
};
