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
} from '../../../test/support/engine';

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
    'a shell variable',
    shell,
    '{"command":"echo \\$HOME \\`x\\`"}',
    { command: 'echo \\$HOME \\`x\\`' },
  ],
  [
    'a pattern with classes',
    object({ pattern: string }),
    raw`{"pattern":"def \w+\(.*\):\s*$"}`,
    { pattern: 'def \\w+\\(.*\\):\\s*$' },
  ],
  ['a space in a path', shell, raw`{"command":"cd My\ Docs"}`, { command: 'cd My\\ Docs' }],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('invalid-escape', schema, args)).toEqual(want);
});

test.each([
  ['a path inside a command', shell, raw`{"command":"type C:\Users\tom\notes.txt"}`],
  ['a relative path in a command', shell, raw`{"command":"python .\scripts\test.py"}`],
  ['a relative path with one of each', shell, raw`{"command":"cat src\new\main.c"}`],
  ['a network path', read, raw`{"path":"\\server\share\x.txt"}`],
  ['LaTeX with a form feed', field(string), raw`{"v":"$\pi \frac{1}{2}$"}`],
  ['LaTeX with a tab', field(string), raw`{"v":"$\alpha \times \gamma$"}`],
  ['LaTeX with a line break', field(string), raw`{"v":"$\sigma \neq \mu$"}`],
  ['LaTeX with a carriage return', field(string), raw`{"v":"\left( x \right)"}`],
  ['a word boundary', field(string), raw`{"v":"\bfoo\d+\b"}`],
  ['a path that ends in a backslash', read, raw`{"path":"C:\Users\Dev\"}`],
  ['a closing backslash before a field', write, raw`{"path":"C:\Dev\", "content":"x"}`],
  ['a namespace', field(string), raw`{"v":"use App\Http\request;"}`],
  [
    'a sibling path that happens to parse',
    object({ from: string, to: string }),
    raw`{"from":"C:\Users\a.txt","to":"D:\temp\new.txt"}`,
  ],
  ['a hexadecimal escape in code', field(string), raw`{"v":"print('\x1b[0m')\n"}`],
  ['an escaped apostrophe', field(string), raw`{"v":"it\'s"}`],
  ['a letter beside unicode escapes', field(string), raw`{"v":"caf\u00e9 \é"}`],
  ['a short unicode escape', field(string), raw`{"v":"caf\u00e9 \u00e ok"}`],
  [
    'a stray escape in short code',
    field(string),
    raw`{"v":"a=re.compile('\d+\.\d+')\nprint(a)\n"}`,
  ],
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
  ['a listed sibling path that parses', find, raw`{"globs":["src\lib","src\tests"]}`],
  [
    'a lone LaTeX command among lines',
    field(string),
    raw`{"v":"Let $\theta$ be.\nThen $\sigma$."}`,
  ],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
