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
const FORMATS = {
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

/** A retry is answered with "Sorry." */
function play(chunks, { type = 'text', end = {}, ...settings } = {}) {
  async function* ask(followUp) {
    const isFirst = followUp.length === 0;
    if (isFirst) for (const text of [chunks].flat()) yield { type, text };
    else yield { type: 'text', text: 'Sorry.' };
    yield { type: 'end', calls: [], cutOff: false, ...(isFirst && end) };
  }
  return guarded(ask, { stripControlTokens: false, ...settings });
}
const retried = { calls: [], checked: [{ verdict: { outcome: 'refused' } }] };
const readA = ['read', { path: 'a' }];

describe.each(Object.entries(FORMATS))('%s', (_format, write) => {
  const input = { path: '007', line: 3, tags: ['a'], all: true };
  const call = write('read', input);

  test('is typed by the schema, wherever the text is split', async () => {
    const text = `Let me see.\n${call}`;
    const splits = Array.from(text, (_, at) => [text.slice(0, at), text.slice(at)]);
    for (const chunks of [...splits, text.split('')]) {
      expect(await play(chunks)).toMatchObject({
        text: 'Let me see.\n',
        calls: [['read', input]],
        checked: [{ verdict: { repairs: [{ kind: 'leaked-call' }] } }],
      });
    }
  });

  test('gives several calls, and the text around them', async () => {
    const { text, calls } = await play(
      `${call}\n${write('list', {})}\nAnd:\n${write(...readA)}\nDone.`,
    );
    expect([text, calls]).toEqual(['And:\nDone.', [['read', input], ['list', {}], readA]]);
  });

  test('is recovered from the end of the reasoning, but not from its middle', async () => {
    expect((await play(`Hm.\n${call}`, { type: 'reasoning' })).calls).toEqual([['read', input]]);
    expect((await play(`${call}\nNo.`, { type: 'reasoning' })).calls).toEqual([]);
  });

  test('gives the whole call or none, wherever it is cut', async () => {
    for (let at = 1; at < call.length; at++)
      expect([[], [['read', input]]]).toContainEqual((await play(call.slice(0, at))).calls);
    expect(await play(call.slice(0, call.indexOf('007') + 2))).toMatchObject({
      ...retried,
      text: 'Sorry.',
    });
  });

  test.each([
    ['in a fence', `~~~~\n${call}\n~~~~`],
    ['in the middle of a line', `Like ${call.replaceAll('\n', '')}`],
    ['indented as code', `    ${call.replaceAll('\n', '')}`],
    ['for an unknown tool', write('launch', input)],
  ])('stays text %s', async (_name, text) => {
    for (const chunks of [text, text.split('')])
      expect(await play(chunks)).toMatchObject({ text, calls: [] });
  });

  test('keeps a value that holds its closing tags, or whole calls', async () => {
    const example = write('write', { path: 'x', content: 'y' });
    const tags = call.match(/<\/[^>]+>|<[^<]+end.>/g).map((tag) => `a ${tag} b`);
    for (const content of [...tags, `One:\n${example}\nTwo:\n${example}\nEnd`]) {
      const { text, calls } = await play(write('write', { content, path: 'p' }));
      expect([text, calls]).toEqual(['', [['write', { content, path: 'p' }]]]);
    }
  });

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
  ["MiniMax's noise", invoke(...readA).replaceAll('<', ']<]minimax[>[<')],
])('recovers %s', async (_name, text) => {
  expect(await play(text.split(''))).toMatchObject({ text: '', calls: [readA] });
});

test.each([
  [
    'an open parameter before another',
    '<function=write>\n<parameter=content>\nx\n<parameter=path>\na\n</parameter>\n</function>',
  ],
  [
    'a key that comes twice',
    invoke('write', { content: 'a</parameter><parameter name="content">b' }),
  ],
  ['a call inside an unknown one', invoke('launch', { text: `\n${invoke(...readA)}\n` })],
  ['prose after a tag', '<function=read>\nOpens.\n'],
  ['bare JSON', '{"name":"read","arguments":{"path":"a"}}'],
  ['a name and then JSON', 'read\n{"path":"a"}'],
  ['Gemma 4', '<|tool_call>call:read{path:<|"|>a<|"|>}<tool_call|>'],
  ['LFM', "<|tool_call_start|>[read(path='a')]<|tool_call_end|>"],
])('leaves %s as text', async (_name, text) => {
  expect(await play(text)).toMatchObject({ text, calls: [] });
});

test.each([
  [
    'a call left open before another',
    hermes(...readA).replace('</tool_call>', '') + hermes('list', {}),
    {},
  ],
  ['an open value that goes on', '<function=write>\n<parameter=content>\na </function> b', {}],
  [
    'a cut value that seems closed',
    `${invoke('write', { content: 'a' })} ends a call, and`,
    { cutOff: true },
  ],
])('asks again about %s', async (_name, text, end) => {
  expect(await play(text, { end })).toMatchObject(retried);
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
