import { describe, expect, test } from 'vitest';
import { guarded } from '../../../test/support/wire';

const json = JSON.stringify;
const each = (input, write) =>
  Object.entries(input)
    .map(([key, value]) =>
      write(key, typeof value === 'string' ? value : json(value), typeof value === 'string'),
    )
    .join('');
const dsml = (bar) => (name, input) => {
  const mark = `${bar}DSML${bar}`;
  const body = each(
    input,
    (key, text, isString) =>
      `<${mark}parameter name="${key}" string="${isString}">${text}</${mark}parameter>\n`,
  );
  return `<${mark}tool_calls>\n<${mark}invoke name="${name}">\n${body}</${mark}invoke>\n</${mark}tool_calls>`;
};
const invoke = (name, input) =>
  `<invoke name="${name}">${each(input, (key, text) => `<parameter name="${key}">${text}</parameter>`)}</invoke>`;
const hermes = (name, input) => `<tool_call>\n${json({ name, arguments: input })}\n</tool_call>`;
const elements = (value) =>
  typeof value !== 'object'
    ? String(value)
    : Object.entries(value)
        .map(([key, it]) => [Array.isArray(value) ? 'item' : key, it])
        .map(([tag, it]) => `<${String(tag)}>${elements(it)}</${String(tag)}>`)
        .join('');
const python = (name, input) =>
  `${name}(${Object.entries(input)
    .map(([key, it]) => `${key}=${it === true ? 'True' : json(it)}`)
    .join(', ')})`;
const gemma = (quote) => (input) =>
  json(input).replace(/"(\w+)":|"(?:[^"\\]|\\.)*"/g, (it, key) =>
    key ? `${key}:` : quote + JSON.parse(it) + quote,
  );
const FORMATS = {
  'Seed-OSS': (name, input) =>
    FORMATS['Qwen XML'](name, input).replace(/^<|(?<=<\/)(?=tool_call>$)/g, '$&seed:'),
  'JSON in invoke': (name, input) => `<invoke name="${name}">${json(input)}</invoke>`,
  'JSON in DSML': (name, input) =>
    `<｜DSML｜invoke name="${name}">\n${json(input)}\n</｜DSML｜invoke>`,
  'MiniMax M3': (name, input) =>
    `<tool_call><invoke name="${name}">${elements(input)}</invoke></tool_call>`,
  'Kimi K3': (name, input) =>
    `<|open|>tools<|sep|><|open|>call tool="${name}" index="1"<|sep|>${each(input, (key, text, isString) => `<|open|>argument key="${key}" type="${isString ? 'string' : 'object'}"<|sep|>${text}<|close|>argument<|sep|>`)}<|close|>call<|sep|><|close|>tools<|sep|>`,
  Llama: (name, input) => `<|python_tag|>${json({ name, parameters: input })}`,
  Granite: (name, input) => `<function_call> ${json({ name, arguments: input })}`,
  Mistral: (name, input) => `[TOOL_CALLS]${name}[ARGS]${json(input)}`,
  'Mistral, earlier': (name, input) => `[TOOL_CALLS] ${json([{ name, arguments: input }])}`,
  Harmony: (name, input) =>
    `<|start|>assistant<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(input)}<|call|>`,
  LFM: (name, input) => `<|tool_call_start|>[${python(name, input)}]<|tool_call_end|>`,
  Gorilla: (name, input) => `<<function>>${python(name, input)}`,
  Command: (name, input) =>
    `<|START_ACTION|>${json([{ tool_call_id: '0', tool_name: name, parameters: input }])}<|END_ACTION|>`,
  'Phi-4-mini': (name, input) => `<|tool_call|>${json([{ name, arguments: input }])}<|/tool_call|>`,
  OLMo: (name, input) => `<function_calls>${python(name, input)}</function_calls>`,
  'Gemma 4': (name, input) => `<|tool_call>call:${name}${gemma('<|"|>')(input)}<tool_call|>`,
  FunctionGemma: (name, input) =>
    `<start_function_call>call:${name}${gemma('<escape>')(input)}<end_function_call>`,
  Hermes: hermes,
  'Qwen XML': (name, input) =>
    `<tool_call>\n<function=${name}>\n${each(input, (key, text) => `<parameter=${key}>\n${text}\n</parameter>\n`)}</function>\n</tool_call>`,
  GLM: (name, input) =>
    `<tool_call>${name}${each(input, (key, text) => `<arg_key>${key}</arg_key><arg_value>${text}</arg_value>`)}</tool_call>`,
  DSML: dsml('｜'),
  'DSML, doubled bars': dsml('｜｜'),
  'DSML, ‖': dsml('‖'),
  'DSML, ASCII': dsml('|'),
  'DeepSeek V3.1': (name, input) =>
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>${name}<｜tool▁sep｜>${json(input)}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'DeepSeek R1': (name, input) =>
    `<｜tool▁call▁begin｜>function<｜tool▁sep｜>${name}\n\`\`\`json\n${json(input)}\n\`\`\`<｜tool▁call▁end｜>`,
  'Kimi K2': (name, input) =>
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.${name}:0<|tool_call_argument_begin|>${json(input)}<|tool_call_end|><|tool_calls_section_end|>`,
  'Kimi K2, bare': (name, input) =>
    `${name}:0<|tool_call_argument_begin|>${json(input)}<|tool_calls_section_end|>`,
  invoke,
  MiniMax: (name, input) => `<minimax:tool_call>\n${invoke(name, input)}\n</minimax:tool_call>`,
};

/** The question about a call in text gets `answer`, and any other retry "Sorry." */
function play(chunks, { type = 'text', end = {}, answer = 'RUN', ...settings } = {}) {
  async function* ask(followUp, isPrivate) {
    const isFirst = followUp.length === 0;
    if (isFirst) for (const text of [chunks].flat()) yield { type, text };
    else yield { type: 'text', text: isPrivate ? answer : 'Sorry.' };
    yield { type: 'end', calls: [], cutOff: false, ...(isFirst && end) };
  }
  return guarded(ask, { stripControlTokens: false, ...settings });
}
test.each(['functions.read:4', 'functions_read_4'])(
  "Kimi's id %s keeps its form and number",
  async (id) => {
    const text = `<|tool_call_begin|>${id}<|tool_call_argument_begin|>{"path":"a"}<|tool_call_end|>`;
    expect((await play(text)).checked).toMatchObject([{ accepted: { id: 'functions.read:4' } }]);
  },
);

const isRefused = ({ verdict }) => verdict.outcome === 'refused';
const retried = {
  calls: [],
  checked: expect.toSatisfy((all) => all.length > 0 && all.every(isRefused)),
};
const recovered = expect.objectContaining({ kind: 'leaked-call' });
const K3_PATH =
  '<|open|>argument key="path" type="string"<|sep|>a<|close|>argument<|sep|><|close|>call<|sep|>';
const readA = ['read', { path: 'a' }];

describe.each(Object.entries(FORMATS))('%s', (format, write) => {
  const input = { path: '007', line: 3, tags: ['a'], all: true };
  const call = write('read', input);

  test('is typed by the schema, wherever the text is split', async () => {
    const text = `Let me see.\n${call}`;
    const splits = Array.from(text, (_, at) => [text.slice(0, at), text.slice(at)]);
    for (const chunks of [...splits, text.split('')]) {
      expect(await play(chunks)).toMatchObject({
        text: 'Let me see.\n',
        calls: [['read', input]],
        checked: [
          { forwarded: false },
          { verdict: { repairs: expect.arrayContaining([recovered]) } },
        ],
      });
    }
  });

  test('is found straight after text', async () => {
    const text = `I will look.${call}${write('list', {})}<|im_end|>`;
    for (const chunks of [text, text.split('')]) {
      expect(await play(chunks)).toMatchObject({
        // A bare name has been shown by the time that its marker comes.
        text: format.endsWith('bare') ? 'I will look.read:0' : 'I will look.',
        calls: [
          ['read', input],
          ['list', {}],
        ],
      });
    }
  });

  // Without its first tokens, Kimi's call has no marker to be known by.
  test.skipIf(format.endsWith('bare'))(
    'is asked for again if its arguments are words',
    async () => {
      const [head, tail] = write('read', { QQ: 'ZZ' }).split(/(?<=read)[^]*ZZ/);
      const text = `Let me see.\n${head} path=a ${tail}`;
      for (const chunks of [text, text.split('')])
        expect(await play(chunks)).toMatchObject(retried);
    },
  );

  test('gives several calls, and the text around them', async () => {
    const { text, calls } = await play(
      `${call}\n${write('list', {})}\nAnd:\n${write(...readA)}\nDone.`,
    );
    expect([text, calls]).toEqual(['And:\nDone.', [['read', input], ['list', {}], readA]]);
  });

  test('is recovered from the end of the reasoning, but not from its middle', async () => {
    expect((await play(`Hm.\n${call}`, { type: 'reasoning' })).calls).toEqual([['read', input]]);
    expect((await play(call, { type: 'reasoning', end: { cutOff: true } })).calls).toEqual([]);
    expect((await play(`${call}\nNo.`, { type: 'reasoning' })).calls).toEqual([]);
  });

  test('gives the whole call or none, wherever it is cut', async () => {
    for (let at = 1; at < call.length; at++)
      expect([[], [['read', input]]]).toContainEqual((await play(call.slice(0, at))).calls);
    expect(await play(call.slice(0, call.indexOf('007') + 2))).toMatchObject({
      ...retried,
      text: expect.stringMatching(/^Sorry\./),
    });
  });

  test.each([
    ['in a fence', `~~~~\n${call}\n~~~~`],
    ['in the middle of a sentence', `Like ${call.replaceAll('\n', '')} and so on.`],
    ['in a block quotation', call.replace(/^/gm, '> ')],
    ['in a code span', `Like \`${call.replaceAll('\n', '')}\``],
    ['as an example', `For example:\n${call}`],
    ['as an example in mid-line', `For example: ${call}`],
    ['inside an explanation', `A call looks like this:\n${call}\nI have not run it.`],
    ['before the end of a thought', `Perhaps\n${call}\nbut no.\n</think>\nDone.`],
    ['indented as code', `    ${call.replaceAll('\n', '')}`],
    ['for an unknown tool', write('launch', input)],
  ])('stays text %s, unless the model says otherwise', async (_name, text) => {
    for (const chunks of [text, text.split('')])
      expect(await play(chunks, { answer: 'NO' })).toMatchObject({ text, calls: [] });
  });

  // Between Gemma's quote tokens, there is no way to write one.
  test.skipIf(/Gemma/.test(format))(
    'keeps a value that holds its closing tags, or whole calls',
    async () => {
      const example = write('write', { path: 'x', content: 'y' });
      const tags = (call.match(/<\/[^>]+>|<[^<]+end.>/g) ?? []).map((tag) => `a ${tag} b`);
      for (const content of [...tags, `One:\n${example}\nTwo:\n${example}\nEnd`]) {
        const { text, calls } = await play(write('write', { content, path: 'p' }));
        expect([text, calls]).toEqual(['', [['write', { content, path: 'p' }]]]);
      }
    },
  );

  test('runs nothing from a value that is cut after an example', async () => {
    const whole = write('write', { content: `One:\n${call}\nCUT` });
    expect(await play(whole.slice(0, whole.indexOf('CUT')))).toMatchObject(retried);
  });
});

test.each([
  ['Hermes with the name last', '<tool_call>{"arguments":{"path":"a"},"name":"read"}</tool_call>'],
  ['Hermes with broken JSON', '<tool_call>{"name":"read","arguments":{"path":"a",}}</tool_call>'],
  [
    'Hermes without its last brace',
    '<tool_call>{"name":"read","arguments":{"path":"a"}</tool_call>',
  ],
  [
    'Qwen XML with the last parameter open',
    '<tool_call>\n<function=read>\n<parameter=path>\na\n</function>\n</tool_call>',
  ],
  [
    'GLM without <arg_value>',
    '<tool_call>read\n<arg_key>path</arg_key>\na</arg_value></tool_call>',
  ],
  [
    'Hermes in Python quotes',
    `<tool_call>\n{"arguments": {'path': 'a'}, 'name': 'read'}\n</tool_call>`,
  ],
  ['Hermes without its closing tag', '<tool_call>{"name":"read","arguments":{"path":"a"}}'],
  ['Hermes with doubled tags', `<tool_call>\n${hermes(...readA)}\n</tool_call>`],
  ['Python in Hermes tags', '<tool_call>read(path="a")</tool_call>'],
  ['Python in quotes', `["read(path='a')"]`],
  ['Python in the quotes of its values', "['read(path='a')']"],
  ['Python without the last bracket', '[read(path="a")'],
  ['Python without the first bracket', 'read(path="a")]'],
  ['Python with comments', "[read(  # it's short\n  path='a'  # the file (1\n),  # done\n]"],
  ['a fence on one line', '```[read(path="a")]```'],
  ['a call after a token of the header', '<|start_header_id|>\n[read(path="a")]'],
  ['a list in a fence', '```json\n[{"name":"read","arguments":{"path":"a"}}]\n```'],
  [
    "OpenAI's own form",
    json({ type: 'function', function: { name: 'read', arguments: '{"path":"a"}' } }),
  ],
  ['other key names', '{"tool":"read","args":{"path":"a"}}<|im_end|>'],
  ['xLAM', '{"tool_calls":[{"name":"read","arguments":{"path":"a"}}]}'],
  ['GLM-4', 'read\n{"path":"a"}'],
  ['GLM-4 in Hermes tags', '<tool_call>read\n{"path":"a"}\n</tool_call>'],
  ['Hermes without its opening tag', '{"name":"read","arguments":{"path":"a"}}\n</tool_call>'],
  ['a code span', '`read(path="a")`'],
  ['a list in a code span', '`[read(path="a")]`\n<|im_end|>'],
  ['the name as the key', '{"read": {"path": "a"}}'],
  ['the name as the key, in a list', "```JSON\n[{'read': {'path': 'a'}}]\n```"],
  ['the name as the key, in tags', '<tool_call>{"read": {"path": "a"}}</tool_call>'],
  ['Kimi K3 without its wrapper', `<|open|>call tool="read"<|sep|>${K3_PATH}`],
  [
    'Kimi K3 with its words run together',
    `<|open|>toolscall tool="read" index="1"<|sep|>${K3_PATH}`,
  ],
  ['Harmony from its channel on', '<|channel|>commentary to=functions.read<|message|>{"path":"a"}'],
  ['a fence of plain text', '```plaintext\n[read(path="a")]\n```'],
  ['Python without brackets', "read(path='a')"],
  ['Python with triple quotes', '[read(path="""a""")]'],
  ['Gemma without an opening token', '<|tool_call>call:read{path:a<|"|>}<tool_call|>'],
  [
    'Harmony with the recipient first',
    '<|start|>assistant to=functions.read<|channel|>commentary json<|message|>{"path":"a"}',
  ],
  ["MiniMax's noise", invoke(...readA).replaceAll('<', ']<]minimax[>[<')],
])('recovers %s', async (_name, text) => {
  for (const chunks of [text, text.split('')])
    expect(await play(chunks)).toMatchObject({ text: '', calls: [readA] });
});

test.each([
  ['a call inside an unknown one', invoke('launch', { text: `\n${invoke(...readA)}\n` })],
  ['prose after a tag', '<function=read>\nOpens.\n'],
  ['words about markers', 'The marker [TOOL_CALLS]read[ARGS] is how Mistral starts one.'],
  ['a sketch of a format', 'The format is:\n<function=read>...</function>'],
  ['an unreadable call to no tool', '<function=launch>path: a</function>'],
  ['JSON that names no tool', '{"name":"my-app","arguments":{}}'],
  ['a name alone', '{"name":"list"}'],
  ["a tool's definition", '{"name":"read","description":"Reads.","parameters":{}}'],
  [
    'JSON that an explanation follows',
    '{"name":"read","arguments":{"path":"a"}}\nThis would read it.',
  ],
  ['JSON after an explanation', 'Use:\n{"name":"read","arguments":{"path":"a"}}'],
  ['code that uses a function of the same name', '```python\nlist(range(3))\nprint(1)\n```'],
  ['a code span that words follow', '`read(path="a")` reads it.'],
  ['the mention of a function', '`list()`'],
  ["a function's signature", '`read(path, line)`'],
  ["data under a tool's name", '{"list": {"enabled": true}}'],
  ["nothing under a tool's name", '{"list": {}}'],
  ["a tool's name among other keys", '{"read": {"path": "a"}, "mode": {}}'],
  ['a program in another language', '```js\nread(path="a")\n```'],
  ['an expression around a call', 'list(path="a").count(1) + 1'],
  ['a list of names', '["read", "list"]'],
  ['a comprehension', '[read(path=it) for it in paths]'],
  ['an empty list of calls', '{"tool_calls": []}'],
])('leaves %s as text', async (_name, text) => {
  expect(await play(text, { answer: 'NO' })).toMatchObject({ text, calls: [] });
});

test.each([
  [
    'an open parameter before another',
    '<function=write>\n<parameter=content>\nx\n<parameter=path>\na\n</parameter>\n</function>',
    {},
  ],
  [
    'a key that comes twice',
    invoke('write', { content: 'a</parameter><parameter name="content">b' }),
    {},
  ],
  ['YAML in Qwen XML', '<function=read>path: a</function>', {}],
  ['a keyword after Mistral', '[TOOL_CALLS]read[ARGS]path=a', {}],
  ['a bare value after Mistral', '[TOOL_CALLS]read[ARGS]a.txt', {}],
  ['words in Hermes tags', 'I will look.<tool_call>read path=a</tool_call>', {}],
  ['a bare value in <invoke>', '<invoke name="read">a.txt</invoke>', {}],
  [
    'a bare value in Harmony',
    '<|channel|>commentary to=functions.read<|message|>a.txt<|call|>',
    {},
  ],
  ['fields beside the name', '<function_call>{"name": "read", "path": "a"}', {}],
  ['brackets in Gemma', '<|tool_call>call:read(path:a)<tool_call|>', {}],
  ['a value without a name', '[read("a")]', {}],
  ['a variable', '[read(path=name)]', {}],
  ['a lambda', '[write(content=lambda x: x)]', {}],
  ['a method of a string', "[write(content='{}'.format('b'))]", {}],
  ['the same before a field', "[write(content='{}/{}'.format('b', 'c'), path='p')]", {}],
  ['the same in markers', "<|python_tag|>write(content='{}'.format('b'))", {}],
  ['the same in Hermes tags', "<tool_call>write(content='{}'.format('b'))</tool_call>", {}],
  ['a sum of strings', "[write(content='<' + str(a) + '>' + f('b') + 'c')]", {}],
  ['brackets that do not match', "[read({'path': 'a')], [list({'path': 'b')}]", {}],
  ['an argument beside the arguments', '{"name":"read","arguments":{"path":"a"},"line":3}', {}],
  ['a cut Python call', '[read(path="a', {}],
  ['a keyword with two values', '[read(path="a", path="b")]', {}],
  ['an escape that only Python has', String.raw`[write(content='\x41')]`, {}],
  ['an expression', "[write(content='-' * 3, path='a')]", {}],
  ['a backslash in a quoted call', String.raw`["read(path='C:\\new')"]`, {}],
  ['a list that is cut after a comma', '[read(path="a"), li', {}],
  [
    'arguments left open before another call',
    `<tool_call>{"name":"read","arguments":{"path":"a${hermes('list', {})}`,
    {},
  ],
  ['an open value that goes on', '<function=write>\n<parameter=content>\na </function> b', {}],
  [
    'a cut value that seems closed',
    `${invoke('write', { content: 'a' })} ends it, and`,
    { cutOff: true },
  ],
])('asks again about %s', async (_name, text, end) => {
  for (const chunks of [text, text.split('')])
    expect(await play(chunks, { end })).toMatchObject(retried);
});

test.each([
  ['with its arguments lost', '{}'],
  ['whole', '{"path":"a","line":3}'],
  ['typed otherwise', { path: 'a', line: '3' }],
])('runs a call once that the server also reports %s', async (_name, args) => {
  const input = { path: 'a', line: 3 };
  const round = await play(FORMATS.DSML('read', input), {
    end: { calls: [{ id: 'x', name: 'read', args }] },
  });
  expect(round).toMatchObject({ calls: [['read', input]], ids: ['x'] });
});

test.each([
  { recoverLeakedCalls: false },
  { mode: 'observe' },
  { check: { disabledRepairs: ['leaked-call'] } },
])('recovers nothing with %j', async (settings) => {
  const text = hermes(...readA);
  expect(await play(text, settings)).toMatchObject({ text, calls: [] });
});

test.each([
  'Hello',
  'a < b',
  '<div>',
  'reading',
  '  x\n\n',
  '<tool_call> is a tag',
  'read:12: no match',
  'Reading',
  'read the file',
  '{"version": 1',
  '{"name": "my-app"',
  '[1, 2',
  '{"read": 1',
  '`npm',
  '`read` opens',
  '`read(path)` opens',
  '["read", "list',
  '<<function>> is a marker',
  'See [a](b) or <b>c</b>',
  '```ts\nconst',
  '```\n<tool_call>',
])('does not delay %j', async (text) => {
  let shown = '';
  async function* ask() {
    yield { type: 'text', text };
    expect(shown).toBe(text);
    yield { type: 'end', calls: [], cutOff: false };
  }
  await guarded(ask, { onText: (all) => (shown = all) });
});

test.each([
  ['Llama', '{"name":"read","parameters":{"path":"a"}}; {"name":"list","parameters":{}}'],
  ['Python', '[read(path="a"), list()]'],
  [
    'fences',
    '```json\n{"name":"read","arguments":{"path":"a"}}\n```\n```json\n{"name":"list","arguments":{}}\n```',
  ],
  [
    'JSON after a thought',
    'Hm.\n</think>\n[{"name":"read","arguments":{"path":"a"}},{"name":"list","arguments":{}}]',
  ],
])('recovers several calls without markers: %s', async (_name, text) => {
  for (const chunks of [text, text.split('')])
    expect((await play(chunks)).calls).toEqual([readA, ['list', {}]]);
});

test("reads Python's tuples and raw strings", async () => {
  const { calls } = await play(String.raw`[read(path=r'C:\new', tags=('a', (1, 2)), all=False)]`);
  expect(calls).toEqual([['read', { path: 'C:\\new', tags: ['a', [1, 2]], all: false }]]);
});

test('takes an opening tag for the closing one that is missing', async () => {
  const text = hermes(...readA).replace('</tool_call>', '<tool_call>') + hermes('list', {});
  expect(await play(text)).toMatchObject({ text: '', calls: [readA, ['list', {}]] });
});

test.each([
  ["Markdown's escapes", String.raw`[find\_all(file\_name='a\_b')]`, { file_name: 'a_b' }],
  ['keywords in any script', 'find_all(größe=2)', { größe: 2 }],
  ['numbers that JSON lacks', 'find_all(a=[1_000, 7L, -.5, 2.])', { a: [1000, 7, -0.5, 2] }],
  ['numbers as keys', "find_all(a={1: 'x'})", { a: { 1: 'x' } }],
  ['quotes of the other kind', `find_all(a='say "b", "c": d')`, { a: 'say "b", "c": d' }],
  ['a tuple in an object', "find_all({'a': (1, 2)})", { a: [1, 2] }],
  ['a tuple in JSON', "{'name': 'find_all', 'arguments': {'a': (1, 2)}}", { a: [1, 2] }],
])('reads %s', async (_name, text, input) => {
  const offered = [{ name: 'find_all', inputSchema: { type: 'object' } }];
  for (const chunks of [text, text.split('')])
    expect((await play(chunks, { offered })).calls).toEqual([['find_all', input]]);
});

describe.each([
  ['<think>', '</think>'],
  ['<seed:think>', '</seed:think>'],
  ['<|thought_start|>', '<|thought_end|>'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<|open|>think<|sep|>', '<|close|>think<|sep|>'],
  ['<|channel|>analysis<|message|>', '<|end|>'],
  ['<|start|>assistant<|channel|>analysis<|message|>', '<|end|>'],
])('a thought in %s', (open, close) => {
  const considered = hermes('list', {});
  const relayed = (text, end) =>
    Promise.all([text, text.split('')].map((it) => play(it, { isRelayed: true, end })));

  test.each([
    ['a call', `Perhaps\n${considered}\nNo.`],
    ['a call that is never closed', considered.slice(0, -15)],
    ['a fence that is never closed', 'Hm.\n```\nx'],
  ])('may hold %s, and only the call after it runs', async (_name, thought) => {
    const text = `${open}\n${thought}\n${close}`;
    for (const call of [hermes(...readA), 'read(path="a")'])
      for (const round of await relayed(text + call))
        expect(round).toMatchObject({ text, calls: [readA] });
  });

  test('that is never closed gives a call only from its end, and none if it was cut', async () => {
    const text = `${open}Hm.\n${considered}`;
    for (const { calls } of await relayed(text)) expect(calls).toEqual([['list', {}]]);
    for (const { calls } of await relayed(`${text}\nNo.`)) expect(calls).toEqual([]);
    for (const round of await relayed(text, { cutOff: true }))
      expect(round).toMatchObject({ text, calls: [] });
  });

  test(`ends at a bare ${close} only if that closes nothing else`, async () => {
    const { calls } = await play(`Let me see.\n${considered}\nNo.\n${close}\n${hermes(...readA)}`);
    expect(calls).toEqual(close === '<|end|>' ? [['list', {}], readA] : [readA]);
  });
});

describe.each([
  '<tool_call>',
  '<|tool_call|>',
  '<|tool_call|><|assistant|><|tool_call|>',
  '<tool_call>\n</tool_call>',
  '<function_call>',
  '<<function>>',
  '<|python_tag|>',
  '[TOOL_CALLS]',
  '<|tool_calls_section_begin|>',
  '<｜tool▁calls▁begin｜>',
  '<｜DSML｜tool_calls>',
])('%j with no call after it', (marker) => {
  const splits = (text, options) =>
    Promise.all([text, text.split('')].map((it) => play(it, options)));

  test('is a lost call if it is the whole reply', async () => {
    for (const { text, checked } of await splits(marker)) {
      expect(text).toMatch(/^Sorry\./);
      expect(checked).toMatchObject([{ held: { cause: 'lost' } }]);
    }
  });

  test.each(['Let me see.', 'It looks like this:\n'])(
    'stays text after %j if the model sends no call',
    async (said) => {
      for (const round of await splits(said + marker, { answer: 'NO' }))
        expect(round).toMatchObject({ text: said + marker, checked: [] });
    },
  );

  test('is dropped beside a call', async () => {
    const end = { calls: [{ id: 'x', name: 'read', args: '{"path":"a"}' }] };
    const text = `${invoke(...readA)}\n${marker}`;
    for (const round of [...(await splits(marker, { end })), ...(await splits(text))])
      expect(round).toMatchObject({ text: '', calls: [readA] });
  });

  test.each(['The tag is @', 'It is `@`', '```\n@'])('stays text in %j', async (sentence) => {
    const text = sentence.replace('@', marker.replace('\n', ''));
    for (const round of await splits(text)) expect(round).toMatchObject({ text, checked: [] });
  });
});

test('runs nothing from a reply that is cut after the marker of its next call', async () => {
  const text = `${hermes(...readA)}\n<tool_call>`;
  expect(await play(text, { end: { cutOff: true } })).toMatchObject(retried);
});

test('shows no opening tag that stands for the closing one', async () => {
  const text = `${hermes(...readA).replace('</', '<')}\nThat is all.`;
  expect(await play(text)).toMatchObject({ text: 'That is all.', calls: [readA] });
});

test('a dangling marker does not make an example of a call in mid-line', async () => {
  const text = `I will look.${hermes(...readA)}<tool_call>`;
  expect(await play(text)).toMatchObject({ text: 'I will look.', calls: [readA] });
});

test("Harmony's analysis after a call does not undo it", async () => {
  const text = `${FORMATS.Harmony(...readA)}<|start|>assistant<|channel|>analysis<|message|>Hm.<|end|>`;
  expect((await play(text)).calls).toEqual([readA]);
});

test("reads Kimi's bare name in mid-line only if it can be one tool's alone", async () => {
  const offered = ['read', 'files.read'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  const callsOf = async (name) =>
    (await play(`Now ${FORMATS['Kimi K2, bare'](name, {})}`, { offered })).calls;
  expect(await callsOf('functions.read')).toEqual([['read', {}]]);
  expect(await callsOf('files.read')).toEqual([]);
  expect(await callsOf('spread')).toEqual([]);
});

test("sorts Harmony's channels into reasoning and the answer", async () => {
  const text =
    '<|channel|>analysis<|message|>Hm, a < b.<|end|><|start|>assistant<|channel|>final<|message|>Yes.<|return|>';
  for (const chunks of [text, text.split('')])
    expect(await play(chunks)).toMatchObject({ reasoning: 'Hm, a < b.', text: 'Yes.', calls: [] });
});

test.each([
  [
    'on lines of their own',
    '\n  <parameter=path>\n    a\n  </parameter>\n  <parameter=line>\n    3\n  </parameter>\n',
  ],
  ['on one line', ' <parameter=path> a </parameter> <parameter=line> 3 </parameter> '],
])(
  'spaces that lay out Qwen parameters %s are no part of a path, and make a text unclear',
  async (_name, body) => {
    const call = (name, text) => play(`<function=${name}>${text}</function>`);
    expect((await call('read', body)).calls).toEqual([['read', { path: 'a', line: 3 }]]);
    expect(await call('write', body.replace('path', 'content'))).toMatchObject(retried);
  },
);

test("a file's own indentation is kept in Qwen XML", async () => {
  const input = { content: '  a\n  ' };
  expect((await play(FORMATS['Qwen XML']('write', input))).calls).toEqual([['write', input]]);
});

test.each(['write(content="a"  # 其余省略\n)', '[read(path="a"),  # nicht ausführen\n]'])(
  'a comment in %j is words beside the call',
  async (text) => {
    expect(await play(text, { answer: 'NO' })).toMatchObject({ text, calls: [] });
  },
);
