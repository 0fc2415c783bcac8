import type { FailureCause } from '../../model/result';
import { signs, startingWith, type Family, type Sign } from '../sign';
import { SHELL_PREFIX } from './shell';

/** Builds the signs for a system error, both after a program's name and, less surely, anywhere. */
function systemError(cause: FailureCause, words: string, others: RegExp): Sign[] {
  const ofProgram = String.raw`^(?:(?:[\w./-]*/)?(?!warning)[a-z][\w.+-]*: (?:.*[:(] ?)?(?:${words})[.)]?(?: \(os error \d+\))?$|${SHELL_PREFIX}(?:${words.toLowerCase()}): )`;
  return [
    ...signs(cause, {}, new RegExp(ofProgram)),
    ...signs(
      cause,
      { rank: 'vague' },
      new RegExp(`${words}|: (?:${words.toLowerCase()})|${others.source}`),
    ),
  ];
}

export const files: Family = {
  readers:
    startingWith(`cat tac head tail less more nl wc sort uniq cut tr tee paste column fold rev strings xxd od hexdump bat
    sed g?awk [efz]?grep rg ag ack ugrep find fd ls dir tree eza stat file du df diff cmp comm
    basename dirname realpath readlink mkdir rmdir rm cp mv ln touch chmod chown tar zip unzip zcat gzip gunzip
    rsync md5(?:sum)? sha\\d*sum base64 iconv seq open pbcopy`),
  speakers: startingWith('rg grep find unzip tree'),
  probes: startingWith('[efz]?grep rg ag ack ugrep diff cmp'),
  alternatives: [
    '[ef]?grep rg ag ack Select-String findstr',
    'find fd',
    'tree ls dir Get-ChildItem',
    'cat type Get-Content',
  ].map(startingWith),
  signs: [
    ...signs(
      'wrong-usage',
      // BSD's `sed -i` takes the script for a suffix, and the file for the script.
      {
        topic: 'in-place',
        when: (name, command) => /\bsed (?:-\w+ )*-i (?!''|"")/.test(command) && !/^s\W/.test(name),
      },
      /^sed: \d+: "(?<name>[^"]*)/,
    ),
    ...signs(
      'wrong-usage',
      // GNU's takes the empty suffix for the script, and the script for a file.
      {
        topic: 'empty-suffix',
        when: (name, command) =>
          /\bsed (?:-\w+ )*-i (?:''|"") /.test(command) &&
          /^(?:$|s\W|\/.*\/[a-z]$|\d+(?:,\d+)?[a-z]\b)/.test(name),
      },
      /^sed: can't read (?<name>.*): No such file/,
    ),
    ...signs(
      'wrong-usage',
      { topic: 'file-type' },
      /^(?:rg: |error: )?unrecognized file type: (?<name>\S+)/,
    ),
    ...signs(
      'wrong-usage',
      { topic: 'pattern' },
      /^(?:rg: )?regex parse error:\n(?:.*\n){1,8}?(?<line>error: )/,
      /^(?:rg: )?(?:the literal .* is not allowed in a regex|error parsing glob )/,
      /^[efzu]?grep: (?:Unmatched |Invalid (?:regular|range|back|preceding|content|character)|Trailing backslash|trailing backslash|.* not balanced|repetition-operator|empty \(sub\)|invalid (?:character range|repetition)|missing (?:closing|terminating)|lookbehind|error: error at position)/,
      /^g?sed: (?:-e expression #|\d+: "|file .* line \d+: |RE error|no input files)/,
      /^[gm]?awk: (?:(?:cmd\. )?line:? ?\d+: +(?:\^ |missing |syntax error|runaway)|syntax error|illegal statement)/,
    ),
    ...signs(
      'wrong-usage',
      {},
      /^(?:find|bfs): (?:error: )?(?:unknown predicate|paths must precede|missing argument|invalid expression|.*unknown primary|-exec: no terminating|Unknown argument)/,
      /^[\w-]+: (?:missing (?:\w+ )*operand|extra operand|invalid (?:number|date|mode|time interval)|illegal (?:line count|offset|time format))/,
    ),
    ...signs(
      'path-not-found',
      {},
      /^(?:unzip: +cannot find or open|\S+ +\[error opening dir\]$|(?:rg: )?No files were searched|cp: target .* is not a directory)/,
      /^"(?<name>[^"]+)": No such file or directory \(os error 2\)|^\S+: No such file or directory \(os error 2\)/,
      /^[gm]?awk: (?:fatal: )?(?:can't|cannot) open /,
    ),
    ...signs(
      'is-directory',
      {},
      /^cp: (?:-r not specified; omitting directory|.* is a directory \(not copied\))|^rm: .*: is a directory$/,
    ),
    ...systemError(
      'path-not-found',
      'No such file or directory|Not a directory',
      /\bENO(?:ENT|TDIR): /,
    ),
    ...systemError('is-directory', 'Is a directory', /\bEISDIR: /),
    ...systemError('already-exists', 'File exists', /\bEEXIST: /),
    ...systemError(
      'permission',
      'Permission denied|Operation not permitted|Read-only file system',
      /\bE(?:ACCES|PERM|ROFS): /,
    ),
    ...signs(
      'path-not-found',
      { rank: 'vague' },
      /^(?:.{0,40}: )?(?:[\w-]+ )?(?:[Ff]ile|[Dd]irectory|[Ff]older|[Pp]ath)(?: (?:['"`].*['"`]|\S*[./\\]\S*))? (?:was not found|not found|does not exist|doesn't exist)\b/,
    ),
    ...signs(
      'already-exists',
      { rank: 'vague' },
      /\b(?:[Ff]ile|[Dd]irectory|[Ff]older|[Pp]ath)(?: \S+)? already exists\b|^The directory .* contains files that could conflict/,
    ),
    ...signs(
      'too-large',
      { rank: 'vague' },
      /\bexceeds (?:the )?maximum allowed (?:tokens|size)|^maxContentLength size of \d+ exceeded|\bE2BIG\b/,
    ),
    ...signs(
      'path-not-absolute',
      { rank: 'vague' },
      /\b[Pp]ath (?:\S+ )?(?:must be (?:an )?|is not (?:an )?)absolute\b/,
    ),
  ],
};
