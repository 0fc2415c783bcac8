import { expect, test } from 'vitest';
import {
  check,
  field,
  find,
  object,
  read,
  repairedBy,
  shell,
  string,
  write,
} from '../../../../test/support/engine';

const { raw } = String;

test.each([
  [
    'a regular expression',
    shell,
    raw`{"command":"grep '\d+\.\w' a"}`,
    { command: "grep '\\d+\\.\\w' a" },
  ],
  [
    'a stray escape among real line breaks',
    write,
    raw`{"path":"a","content":"import re\nx = re.compile('\s+')\n"}`,
    { path: 'a', content: "import re\nx = re.compile('\\s+')\n" },
  ],
  [
    'a path with a lower-case u',
    read,
    raw`{"path":"C:\users\me\x.txt"}`,
    { path: 'C:\\users\\me\\x.txt' },
  ],
  [
    'a path with nothing escaped',
    read,
    raw`{"path":"C:\Users\tom\new"}`,
    { path: 'C:\\Users\\tom\\new' },
  ],
  [
    'a relative path',
    read,
    raw`{"path":"src\components\nav.tsx"}`,
    { path: 'src\\components\\nav.tsx' },
  ],
  [
    'one backslash missed among doubled ones',
    read,
    raw`{"path":"C:\\Users\\me\Docs\\a.txt"}`,
    { path: 'C:\\Users\\me\\Docs\\a.txt' },
  ],
  [
    'a stray escape beside escaped quotes',
    shell,
    raw`{"command":"grep \"a\|b\" x"}`,
    { command: 'grep "a\\|b" x' },
  ],
  [
    'a shell escape',
    shell,
    raw`{"command":"find . -exec rm {} \;"}`,
    { command: 'find . -exec rm {} \\;' },
  ],
  ['a line continuation', shell, '{"command":"make \\\n all"}', { command: 'make \\\n all' }],
  [
    'a path with non-ASCII letters',
    read,
    raw`{"path":"D:\项目\文档.md"}`,
    { path: 'D:\\项目\\文档.md' },
  ],
  [
    'LaTeX among paragraphs',
    field(string),
    raw`{"v":"# Title\n\nLet $\alpha$ be small.\nThen stop."}`,
    { v: '# Title\n\nLet $\\alpha$ be small.\nThen stop.' },
  ],
  [
    'indented PHP',
    field(string),
    raw`{"v":"<?php\nnamespace App\Models;\n\nuse App\User;\n\nclass A {\n\tpublic $a;\n}\n"}`,
    { v: '<?php\nnamespace App\\Models;\n\nuse App\\User;\n\nclass A {\n\tpublic $a;\n}\n' },
  ],
  [
    'a script with escaped quotes',
    field(string),
    raw`{"v":"import re\nA = re.compile(r\"\d+\")\nB = \"x\"\nprint(A)\n"}`,
    { v: 'import re\nA = re.compile(r"\\d+")\nB = "x"\nprint(A)\n' },
  ],
  [
    'a line of JavaScript',
    field(string),
    raw`{"v":"function f(s) {\n\treturn s.split(/\s+/);\n}\n"}`,
    { v: 'function f(s) {\n\treturn s.split(/\\s+/);\n}\n' },
  ],
  [
    'lines that end in a regular expression',
    field(string),
    raw`{"v":"r = /^\d+$/\ns = /\w/g\nf(r)"}`,
    { v: 'r = /^\\d+$/\ns = /\\w/g\nf(r)' },
  ],
  [
    'a pattern with classes',
    object({ pattern: string }),
    raw`{"pattern":"def \w+\(.*\):\s*$"}`,
    { pattern: 'def \\w+\\(.*\\):\\s*$' },
  ],
  ['a space in a path', shell, raw`{"command":"cd My\ Docs"}`, { command: 'cd My\\ Docs' }],
  [
    'a relative path in a command',
    shell,
    raw`{"command":"python .\scripts\test.py"}`,
    { command: raw`python .\scripts\test.py` },
  ],
  [
    'a network path',
    read,
    raw`{"path":"\\server\share\x.txt"}`,
    { path: raw`\\server\share\x.txt` },
  ],
  [
    'LaTeX with a form feed',
    field(string),
    raw`{"v":"$\pi \frac{1}{2}$"}`,
    { v: raw`$\pi \frac{1}{2}$` },
  ],
  [
    'LaTeX with a tab',
    field(string),
    raw`{"v":"$\alpha \times \gamma$"}`,
    { v: raw`$\alpha \times \gamma$` },
  ],
  [
    'LaTeX with a carriage return',
    field(string),
    raw`{"v":"\left( x \right)"}`,
    { v: raw`\left( x \right)` },
  ],
  ['a word boundary', field(string), raw`{"v":"\bfoo\d+\b"}`, { v: raw`\bfoo\d+\b` }],
  [
    'a namespace',
    field(string),
    raw`{"v":"use App\Http\request;"}`,
    { v: raw`use App\Http\request;` },
  ],
  [
    'a hexadecimal escape in code',
    field(string),
    raw`{"v":"print('\x1b[0m')\n"}`,
    { v: "print('\\x1b[0m')\n" },
  ],
  ['an escaped apostrophe', field(string), raw`{"v":"it\'s"}`, { v: "it's" }],
  [
    'a stray escape in short code',
    field(string),
    raw`{"v":"a=re.compile('\d+\.\d+')\nprint(a)\n"}`,
    { v: "a=re.compile('\\d+\\.\\d+')\nprint(a)\n" },
  ],
  [
    'the operators of find',
    shell,
    raw`{"command":"find . \( -name a -o -name b \) -print"}`,
    { command: raw`find . \( -name a -o -name b \) -print` },
  ],
  [
    'a file that was copied verbatim',
    field(string),
    '{"v":"int main() {\n  printf("hi\\n");\n  return 0;\n}\n"}',
    { v: 'int main() {\n  printf("hi\\n");\n  return 0;\n}\n' },
  ],
  [
    'a listed sibling path that parses',
    find,
    raw`{"globs":["src\lib","src\tests"]}`,
    { globs: [raw`src\lib`, raw`src\tests`] },
  ],
  [
    'backslashes that are doubled only where JSON needs it',
    field(string),
    raw`{"v":"\section{A}\n\\begin{x} \alpha \gamma \delta\n"}`,
    { v: '\\section{A}\n\\begin{x} \\alpha \\gamma \\delta\n' },
  ],
  [
    'a hidden folder after a root',
    read,
    raw`{"path":"..\.git\\b.txt"}`,
    { path: raw`..\.git\b.txt` },
  ],
  [
    'a name with an underscore after a bare separator',
    read,
    raw`{"path":"C:\app\\new\_cache"}`,
    { path: raw`C:\app\new\_cache` },
  ],
  ['a path to a hidden file', read, raw`{"path":"D:\app\.env"}`, { path: raw`D:\app\.env` }],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('invalid-escape', schema, args)).toEqual(want);
});

test.each([
  ['a path inside a command', shell, raw`{"command":"type C:\Users\tom\notes.txt"}`],
  ['a relative path with one of each', shell, raw`{"command":"cat src\new\main.c"}`],
  ['LaTeX with a line break', field(string), raw`{"v":"$\sigma \neq \mu$"}`],
  ['a path that ends in a backslash', read, raw`{"path":"C:\Users\Dev\"}`],
  ['a closing backslash before a field', write, raw`{"path":"C:\Dev\", "content":"x"}`],
  [
    'a sibling path that happens to parse',
    object({ from: string, to: string }),
    raw`{"from":"C:\Users\a.txt","to":"D:\temp\new.txt"}`,
  ],
  ['a letter beside unicode escapes', field(string), raw`{"v":"caf\u00e9 \é"}`],
  ['a short unicode escape', field(string), raw`{"v":"caf\u00e9 \u00e ok"}`],
  ['a tab in a sed script', shell, raw`{"command":"sed s/\s\+/\t/g a.txt"}`],
  ['a line break in a regular expression', field(string), raw`{"v":"s = s.replace(/\s+\n/g, x)"}`],
  ['a class that excludes line breaks', field(string), raw`{"v":"class \w+[^\n]* end"}`],
  ['a line break in a format string', shell, raw`{"command":"printf \"%s\n\" a | grep \"\d\""}`],
  ['a path with a variable', shell, '{"command":"cd ${HOME}\\new\\Src now"}'],
  ['a path with a closing backslash in quotes', shell, raw`{"command":"dir \"C:\Users\\""}`],
  [
    'a relative sibling path that parses',
    object({ from: string, to: string }),
    raw`{"from":"src\Main.cs","to":"src\new.cs"}`,
  ],
  [
    'a lone LaTeX command among lines',
    field(string),
    raw`{"v":"Let $\theta$ be.\nThen $\sigma$."}`,
  ],
  ['a shell variable that may be escaped too much', shell, '{"command":"echo \\$HOME \\`x\\`"}'],
  ['a bracket that may be escaped too much', field(string), raw`{"v":"a = b\[0]"}`],
  ['a class that may be escaped too much', object({ pattern: string }), raw`{"pattern":"\[a-z]+"}`],
  ["a shell's lone apostrophe", shell, raw`{"command":"echo it\'s"}`],
  ['an apostrophe that the code escapes', field(string), raw`{"v":"f('it\'s')"}`],
  ['a continued line', field(string), raw`{"v":"make \\n    all\n",}`],
  ['a line break in a literal, beside a trailing comma', field(string), raw`{"v":"a.join('\n')",}`],
  [
    'a line break in a literal, beside a quoted number',
    shell,
    raw`{"command":"printf 'a\n'","timeout":"5"}`,
  ],
  ['quotes that the code may escape', field(string), raw`{"v":"f("say \"hi\"")"}`],
  [
    'two backslashes beside a bare path',
    write,
    raw`{"path":"C:\Users\a.js","content":"new RegExp('\\d')"}`,
  ],
  ['two lines that may be one path', read, raw`{"path":"a.txt\nb.txt",}`],
  ['an object in quotes that may be encoded again', field(string), raw`Here: "{v: 'a\\nb'}"`],
  ['an accent of LaTeX', field(string), raw`{"v":"Poincar\'e"}`],
  ['a quoted tab beside a bare line break', shell, '{"command":"echo -e \\"a\\tb\\"\nls"}'],
  ['a line break that prose speaks of', write, '{"path":"a","content":"strip \\n here",}'],
  ['an asterisk in code', field(string), raw`{"v":"SELECT \* FROM t"}`],
  ['a list that was escaped once or twice', find, raw`{"globs":"["a\\nb"]"}`],
  ['an underscore that may be escaped too much', field(string), raw`{"v":"my\_var = a_b(/\d+/)"}`],
  ['a hyphen in a path that may be escaped too much', read, raw`{"path":"D:\json\-schema\lib"}`],
  ['a file that would be only an extension', read, raw`{"path":"D:\docs\readme\.md"}`],
  ['the same in a command', field(string), raw`{"v":"type D:\docs\package\.json | more"}`],
  ['an underscore among doubled separators', read, raw`{"path":"C:\\app\\my\_file"}`],
  [
    'a pattern that may match a backslash',
    object({ pattern: string }),
    raw`{"pattern":"\\begin\{\w+\}"}`,
  ],
  ['a class of both slashes', field(string), raw`{"v":"a();\nb = /^\d\.\.[\\/]/;\n"}`],
  [
    'a named class that may be escaped too much',
    shell,
    raw`{"command":"grep 'a\[\[:space:\]\]' b"}`,
  ],
  ['a comment of a manual page', field(string), '{"v":".\\" Title\n.TH A 1\n"}'],
  [
    "LaTeX's line end, with one of its two backslashes bare",
    field(string),
    raw`{"v":"\author{A \\\\n  B}\n"}`,
  ],
  [
    'two backslashes, where the only bare quotes follow two more',
    field(string),
    raw`{"v":"{\"a\": \"echo \\"hi\\"\", \"b\": \"x\\.js\"}"}`,
  ],
  [
    'a line break in a literal, where the only bare quotes follow two backslashes',
    field(string),
    raw`{"v":"\"a\": \"printf '%s\n' \\"hi\\"\""}`,
  ],
  ['one double quote escaped among others, in single quotes', field(string), raw`{v: '"a \"b\""'}`],
  [
    'two backslashes in code that was copied as it stands',
    field(string),
    '{"v":"f("a");\ns = s.replace(/\\\\(.)/g, x);\n"}',
  ],
  ['a backslash that code joins to more text', field(string), raw`{"v":"s = '\\' + name",}`],
  [
    'a pattern that may repeat a backslash',
    object({ pattern: string }),
    raw`{"pattern":"(\\+?)\1$"}`,
  ],
  [
    'a tab that may be the last separator of a path',
    shell,
    raw`{"command":"cd C:\\app\\src\tests",}`,
  ],
  ['a pair that a JSON file needs whole', field(string), raw`{"v":"{\"id\": \"^\\d+$\"}",}`],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});

test.each([
  ['a message of several lines', raw`git commit -m \"a\n\nb\"`, 'git commit -m "a\n\nb"'],
  [
    'a script in quotes',
    raw`python -c \"import x\nprint(1)\n\"`,
    'python -c "import x\nprint(1)\n"',
  ],
  ['a literal that was escaped', raw`printf 'a\\n'`, raw`printf 'a\n'`],
  ['a line that starts like a command of LaTeX', raw`a\nexists b`, 'a\nexists b'],
  ['a script that is sourced', raw`. \"$A\"`, '. "$A"'],
  ['a quote after a backslash, whichever was left bare', raw`a \"b \\"c\\"\"`, raw`a "b \"c\""`],
  ["a JSON file's pair that was escaped", raw`{\"id\": \"\\\\d\"}`, raw`{"id": "\\d"}`],
  ['a class in quotes that are no JSON', raw`grep \"\\d\" a`, raw`grep "\d" a`],
  ['slashes that are all escaped', raw`ls \/a\/b`, 'ls /a/b'],
])('in a broken call, decodes %s as JSON does', (_name, sent, command) => {
  expect(check(shell, `{"command":"${sent}",}`).input).toEqual({ command });
});

test('a refusal shows the place, and how to write each reading', () => {
  const args = `{"path":"a","content":"${'x = 1; '.repeat(30)}s.split(/\\r?\\n/);\nf();"}`;
  const { problems, retryMessage } = check(write, args);
  expect(problems[0].offset).toBe(args.indexOf('\\r'));
  expect(retryMessage).toContain(raw`If the text itself has \r, write \\r.`);
  expect(retryMessage).toMatch(/Near the fault: .*split\(\/\\r\?/);
});
