import { expect, test } from 'vitest';
import { checkToolCall } from '../..';
import {
  anyOf,
  check,
  choice,
  edit,
  integer,
  list,
  object,
  shell,
  string,
  write,
} from '../../../test/support/engine';

const { raw } = String;
const found = (schema, args) =>
  check(schema, args, { warnings: true }).warnings.map(({ kind, path }) => `${kind} ${path}`);
const file = (content, path = 'a.ts') => [write, { path, content }];
const change = (old, replacement) => [edit, { path: 'a.ts', edits: [{ old, new: replacement }] }];
const command = (text, more) => [shell, { command: text, ...more }];
const either = object({ v: anyOf(string, list(string)) });
const tagged = object({
  v: anyOf(
    object({ kind: choice('a'), 'dryRun?': integer }),
    object({ kind: choice('b'), 'dry_run?': integer }),
  ),
});

test.each([
  ['leaked-markup content', ...file('<p>a</p>\n</parameter>')],
  ['omitted-code content', ...file('a = 1\nb = [2, 3… [1200 characters truncated]\n')],
  ['line-numbers content', ...file('     1→a\n     2→b\n')],
  ['line-numbers edits[0].old', ...change('7\ta\n8\tb', 'a')],
  ['broken-characters edits[0].new', ...change('a', 'gr\uFFFDn')],
  ['quoted-value user_id', object({ user_id: string }), { user_id: '"u1"' }],
  ['leaked-markup content', ...file('x = 1\n</content>')],
  ['leaked-markup command', ...command('ls</arg_value><arg_key>timeout</arg_key><arg_value>5')],
  ['leaked-markup command', ...command('ls</｜DSML｜parameter>')],
  ['leaked-markup edits[0].new', ...change('a', 'b<|tool_call_end|>')],
  ['leaked-markup command', ...command('ls\n<parameter=timeout>5')],
  ['eaten-escape path', ...file('a', 'src\new\test.py')],
  ['misspelt-key dryRun', ...command('rm a', { dryRun: true })],
  ['misspelt-key timeuot', ...command('rm a', { timeuot: 5 })],
  ['misspelt-key timout', ...command('rm a', { timout: 5 })],
  ['misspelt-key v.dry_run', tagged, { v: { kind: 'a', dry_run: 1 } }],
  ['escaped-text content', ...file(raw`import a from \"a\";\n\na();\n`)],
  ['escaped-text content', ...file('if (a &amp;&amp; b) f(() =&gt; 1);\n')],
  ['escaped-text command', ...command('make 2&gt;&amp;1')],
  ['eaten-escape content', ...file('x = /\bword\b/')],
  ['eaten-escape content', ...file('Let $\theta$ be small.')],
  ['eaten-escape content', ...file('$\\left( x \right)$')],
  ['eaten-escape path', ...file('a', 'src\test.ts')],
  ['omitted-code content', ...file('def a():\n    pass\n# ... existing code ...\n')],
  ['omitted-code edits[0].new', ...change('a();', '/* rest of the function remains the same */')],
  ['null-as-text dir', object({ 'dir?': string }), { dir: 'undefined' }],
  ['list-as-text v', either, { v: "['a', 'b']" }],
  ['repeated-key edits[0].new', edit, '{"path":"a","edits":[{"old":"a","new":"b","new":"c"}]}'],
  ['stray-text content', write, { path: 'a', content: '{\n "name": "demo', version: '1"\n}' }],
  ['leaked-markup command', shell, '{"command":"ls</parameter>","timeout":"5"}'],
  ['leaked-markup v', undefined, { v: 'ls</parameter>' }],
])('%s in %$', (want, schema, args) => {
  expect(found(schema, args)).toEqual([want]);
});

test.each([
  ['a table that counts', ...file('1\ta\n2\tb', 'a.tsv')],
  ['a table by number', ...change('  1: "one",\n  2: "two",', 'a')],
  ['the arms of a match', ...change('1 | 2 => a,\n2 | 3 => b,', 'a')],
  ['a search for the mark of a cut', object({ pattern: string }), { pattern: '...[truncated]' }],
  ['keywords in single quotes', object({ sources: list(string) }), { sources: ["'self'"] }],
  ['numbers that skip', ...file('1: a\n3: b')],
  ['an edit that mends a broken character', ...change('gr\uFFFDn', 'grün')],
  ['code about the broken character', ...file("text.includes('\uFFFD')")],
  ['an edit that keeps the mark of a cut', ...change('a...[truncated]', 'b...[truncated]')],
  ['phrases in quotes', object({ topics: list(string) }), { topics: ['"late fee"'] }],
  [
    'a field named arguments',
    object({ arguments: object({ a: string }), 'a?': string }),
    { arguments: { a: 'b' } },
  ],
  ['the end of an XML element', ...change('a', '  <type name="a"/>\n  </parameter>')],
  ['an element that was opened', ...file('<parameter>a</parameter>', 'a.xml')],
  ['prose about the markup', ...file('A value must not end in </parameter>')],
  ['a search for the markup', ...command('</tool_call>')],
  ['another flag', object({ '-i?': integer }), { '-I': 1 }],
  ['LaTeX on one line', ...file(raw`\newpage $\nabla$ $\nu$`)],
  ['a comment about data', ...file('// The rest of the string is unchanged\n')],
  ['a near key beside the real one', ...command('a', { dry_run: true, dryRun: true })],
  ['a key of a map', object({ 'path?': string }, { additionalProperties: string }), { paths: 'a' }],
  ['another numbered field', object({ 'address1?': string }), { address2: 'a' }],
  ['a key of its own alternative', tagged, { v: { kind: 'b', dry_run: 1 } }],
  ['JSON on one line', ...file(raw`{"a":"b\nc\nd"}`, 'a.json')],
  ['patterns on one line', ...file(raw`a.replace(/\n/g, b).split(/\r?\n/)`)],
  ['a Windows path', ...command(raw`type C:\new\notes.txt`)],
  ['entities that a command looks for', ...command("sed 's/&amp;&amp;/x/' a.html")],
  ['a page break', ...file('one\n\f\nTwo\n')],
  ['tabs between variables', ...file('$a\ttext\t$b\n')],
  [
    'a comment that the edit keeps',
    ...change('// ... rest unchanged ...\na', '// ... rest unchanged ...\nb'),
  ],
  ['an example in a manual', ...file('// ... rest of the code ...\n', 'README.md')],
  ['a spread', ...file('f(a, ...rest); // the rest of the arguments\n')],
  ['a listed "None"', object({ 'mode?': choice('None', 'All') }), { mode: 'None' }],
  [
    'null as the new code',
    object({ old_str: string, 'new_str?': string }),
    { old_str: 'a', new_str: 'null' },
  ],
  ['a title in brackets', either, { v: '[draft] notes' }],
  ['the same value twice', write, '{"path":"a","content":"b","path":"a"}'],
])('%s gets no warning', (_name, schema, args) => {
  expect(found(schema, args)).toEqual([]);
});

test('a tool whose description asks for such comments gets no warning for them', () => {
  const tool = {
    name: 'edit',
    description: 'Write // ... existing code ... for the rest.',
    inputSchema: write,
  };
  const input = { path: 'a.ts', content: '// ... existing code ...\nb' };
  expect(checkToolCall(tool, input, { warnings: true }).warnings).toEqual([]);
});

test('a call with a warning is not changed, and without the option is not looked at', () => {
  const [schema, input] = command('rm a', { dryRun: true });
  const verdict = check(schema, input, { warnings: true });
  expect(verdict.input).toBe(input);
  expect(verdict.warnings[0].message).toContain('Did you mean "dry_run"?');
  expect(check(schema, input)).not.toHaveProperty('warnings');
});
