import { signs, startingWith, type Family } from '../sign';

const POWERSHELL_READERS = `(?:Get|Select|Format|Out|Write|Test|Sort|Measure|Where|ForEach|ConvertFrom|ConvertTo|Resolve|New|Remove|Copy|Move|Rename|Set|Add|Stop)-\\w+
  gc gci sls type dir findstr where del copy move rd md ren tasklist taskkill chcp`;
const NOT_RECOGNISED =
  /^(?:(?<name>[^:\s]+) ?: )?\s*(?:\| )?(?:The term '(?<name2>[^']+)' is not|无法将“.*”项识别为)/;
const NOT_A_COMMAND =
  /^'(?<name>[^']+)' (?:is not recognized as an internal or external|不是内部或外部命令)/;
/** Matches bash keywords, and what is left of `$_.Name` after bash has expanded it. */
const OF_BASH =
  /^(?:export|source|unset|then|fi|done|\w+=.*|=|(?:extglob|.*\/bash|\\)?\.[A-Z]\w+)$/;

/** PowerShell, cmd, and what Git Bash does to their arguments. */
export const windows: Family = {
  readers: startingWith(POWERSHELL_READERS),
  speakers: startingWith(POWERSHELL_READERS),
  probes: startingWith('findstr where Select-String Test-Path Get-Command Get-Process'),
  scripts: /^\S+\.(?:ps1|bat)(?= |$)/,
  signs: [
    ...signs(
      'shell-syntax',
      { topic: 'dialect', when: (name) => OF_BASH.test(name) },
      NOT_RECOGNISED,
      NOT_A_COMMAND,
    ),
    ...signs(
      'shell-syntax',
      { topic: 'dialect' },
      /^ *(?:\| )?(?:The token '(?:&&|\|\|)' is not a valid|标记“&&”不是|The '<' operator is reserved|Missing file specification after redirection)/,
      // Git Bash takes `/F` for a path.
      /^.*(?:Invalid|无效).*['"](?:[A-Z]:\/(?:Program Files\/)?Git\/\w+|[A-Z]:\/)['"]|^FINDSTR: Cannot open [A-Z]:\/$/,
      /^.*Could not find a part of the path '[A-Z]:\\dev\\null'/,
    ),
    ...signs('path-not-found', { when: (name) => /[\\/]/.test(name) }, NOT_RECOGNISED),
    ...signs(
      'program-missing',
      {},
      NOT_RECOGNISED,
      NOT_A_COMMAND,
      /^(?<name>Python) was not found; run without arguments/,
    ),
    ...signs(
      'shell-syntax',
      {},
      /^ParserError: ?(?:.*\n){1,4}? +\| +~+\n +(?<line>\| )/,
      /^\+ +~+\n(?<line>\S).*\n(?:.*\n){0,12}? +\+ CategoryInfo +: ParserError/,
      /^(?:ParserError: |The string is missing the terminator|The syntax of the command is incorrect|\S+ was unexpected at this time|The filename, directory name, or volume label syntax|命令语法不正确)/,
    ),
    ...signs(
      'path-not-found',
      {},
      /^(?:\S+ ?: | +\| )(?:Cannot find (?:path|drive)|Could not find (?:a part of the path|file|item)|找不到路径)/,
      /^(?:The system cannot find the (?:file|path|drive) specified|File Not Found$|Could Not Find [A-Z]:|FINDSTR: Cannot open |系统找不到指定的)/,
    ),
    ...signs(
      'wrong-usage',
      {},
      /^(?:\S+ ?: | +\| )(?:A parameter cannot be found that matches parameter name(?: '(?<name>[^']+)')?|A positional parameter cannot be|Cannot (?:bind|validate|process) (?:parameter|argument)|Missing an argument for parameter|Parameter (?:set )?cannot be (?:processed|resolved)|找不到与参数名称)/,
      /^(?:ERROR: Invalid (?:argument\/option|syntax)|Invalid (?:switch|parameter) - |Parameter format not correct)/,
    ),
    ...signs(
      'already-exists',
      {},
      /^(?:(?:\S+ ?: | +\| )(?:An item with the specified name|The file '.*' already exists|Cannot create a file when that file already)|A subdirectory or file .* already exists)/,
    ),
    ...signs(
      'permission',
      {},
      /^(?:(?:ERROR: )?Access is denied|拒绝访问)|^(?:\S+ ?: | +\| )(?:Access to the path|File .* cannot be loaded)|^The requested operation requires elevation/,
    ),
    ...signs('permission', { rank: 'vague' }, /\[WinError 5\]|being used by another process/),
    ...signs('path-not-found', { rank: 'vague' }, /\[WinError [23]\]/),
    ...signs(
      'no-match',
      {},
      /^(?:INFO: Could not find files for the given pattern|ERROR: The process ".*" not found|\S+ ?: Cannot find a process with)/,
    ),
    ...signs(
      'script-error',
      {},
      /^(?:(?:InvalidOperation|MethodInvocationException|RuntimeException): \S|You cannot call a method on a null-valued|Exception calling ")/,
    ),
  ],
};
