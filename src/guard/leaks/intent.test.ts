import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { guarded } from '../../../test/support/wire';

const CALL = '<tool_call>{"name":"read","arguments":{"path":"a"}}</tool_call>';
const readA = ['read', { path: 'a' }];
const listed = { calls: [{ id: 'x', name: 'list', args: '{}' }] };

/** Each reply is a text in which @ stands for the call, or that and how it ends. The last one repeats. */
async function play(replies, { isSplit, ...settings } = {}) {
  const asked = [];
  async function* ask(followUp) {
    const [template, end] = [replies[asked.push([...followUp]) - 1] ?? replies.at(-1)].flat();
    const text = template.replaceAll('@', CALL);
    for (const piece of isSplit ? text.split('') : [text]) yield { type: 'text', text: piece };
    yield { type: 'end', calls: [], cutOff: false, ...end };
  }
  const round = await guarded(ask, settings);
  return { ...round, text: round.text.replaceAll(CALL, '@'), asked };
}

describe.each([{}, { isSplit: true }, { isRelayed: true }])('with %j', (options) => {
  test.each([
    '@',
    'The file does not exist.\n@',
    "There's a syntax error in the format string.\n@",
    "I don't have it yet, so let me read it:\n@",
    "I'll call it like this:\n@",
    'Not this one, which would fail:\n@\nI will use this:\n@',
    'The file that you mentioned:\n@',
    'The path was not absolute, retrying with the full one:\n@',
    'To fix this, the file has to be read first:\n@',
    'Je vais le lire :\n@',
    '我来读取文件。@',
    '@\nDone.',
    "I'll read the file.\n@\nThat should show the settings.",
    "Let me read it:\n@\nThen I'll summarise it.",
    'Reading the file now.\n@\nDone.',
  ])('runs %j', async (text) => {
    expect(await play([text], options)).toMatchObject({ calls: [readA], asked: { length: 1 } });
  });

  test.each([
    'Do not send this:\n@',
    'Do not send this:\n@\nIt would read the wrong file.',
    'You could run\n@\nbut I will not do that now.',
    'Here is an example of the syntax.\n\n@\n\nYou can adapt it.',
    'Here is an example of the syntax.\n\n@',
    'The log shows that the model wrote:\n\n@\n\nwhich the server did not parse.',
    'To call a tool, write:\n@\nThe server then parses it.',
    '### Example\n\n@\n\nThe name comes first.',
    '**Hermes format:**\n@\nQwen differs.',
    'A model puts\n@\nin its reply.',
    'Calling a tool is done with:\n@\nThat is how it works.',
  ])('leaves %j as text', async (text) => {
    expect(await play([text], options)).toMatchObject({ text, calls: [], checked: [] });
  });

  test.each([
    'You could run:\n@',
    'The model wrote:\n@',
    'Bad:\n@\nGood:\n@',
    'Should I run the following?\n@',
    "I'll wait for your approval before sending:\n@",
    "Let's look at the structure.\n@\nThe name field picks the tool.",
    '@\nThis would read the file.',
    'Let me break it down:\n@\nThe first part is the name.',
    'Let me show you one.\n@\nSimple.',
    'The file is missing.\n@\nYou can then open it.',
    'Voici un exemple.\n\n@\n\nVous pouvez le modifier.',
    '调用格式如下：\n@\n请不要执行。',
  ])('shows %j and asks the model', async (text) => {
    const quoted = await play([text, 'I only quoted it.'], options);
    expect(quoted).toMatchObject({ calls: [], checked: [{ held: { cause: 'maybe-quoted' } }] });
    expect(quoted.text).toBe(
      `${text}\n\nI only quoted it.\n\n**Toolmend:** The model's call to \`read\` did not run, and the model has not sent it again.`,
    );
    expect(await play([text, '@'], options)).toMatchObject({ text, calls: [readA] });
  });
});

const DOUBTFUL = 'Voici.\n@\nVoilà.';
const LEFT =
  /^Voici\.\n@\nVoilà\.\n\n\*\*Toolmend:\*\* The call to `read` .* may only be quoted\.$/;

test('asks in words, and not as if the call had been made', async () => {
  const { asked } = await play([DOUBTFUL, 'No.']);
  expect(asked[1]).toMatchObject([
    { role: 'assistant', text: DOUBTFUL.replace('@', CALL), calls: [] },
    { role: 'user', content: [{ text: expect.stringContaining('Nothing was run.') }] },
  ]);
});

test.each([
  ['the model only repeats itself', 2, 2],
  ['no retry is allowed', 0, 1],
])('leaves the call as text, and says so, if %s', async (_name, maxRetries, length) => {
  expect(await play([DOUBTFUL], { maxRetries })).toMatchObject({
    text: expect.stringMatching(LEFT),
    calls: [],
    checked: [{ forwarded: false }],
    asked: { length },
  });
});

test('records another call in doubt that the answer brings', async () => {
  const other = DOUBTFUL.replace('@', CALL.replace('"a"', '"b"'));
  const { calls, checked } = await play([DOUBTFUL, `${DOUBTFUL}\n${other}`]);
  expect(calls).toEqual([]);
  expect(checked.map(({ verdict, held }) => [verdict.input.path, held.cause])).toEqual([
    ['a', 'maybe-quoted'],
    ['b', 'maybe-quoted'],
  ]);
});

test('tells the model in the same message what is wrong with a call', async () => {
  const { asked } = await play([
    [DOUBTFUL, { calls: [{ id: 'x', name: 'write', args: '{}' }] }],
    '',
  ]);
  expect(asked[1][1].content[0].text).toMatch(/Nothing was run[^]*"content" is required/);
});

test('takes silence for an answer', async () => {
  expect(await play([DOUBTFUL, ''])).toMatchObject({ calls: [], asked: { length: 2 } });
});

test('holds back the other calls of the reply until the model has answered', async () => {
  const { calls, checked } = await play([
    [DOUBTFUL, listed],
    ['', listed],
  ]);
  expect(calls).toEqual([['list', {}]]);
  expect(checked.map(({ forwarded }) => forwarded)).toEqual([false, false, true]);
});

test('does not ask about a call that the server reports too', async () => {
  const end = { calls: [{ id: 'x', name: 'read', args: '{"path":"a"}' }] };
  expect(await play([[DOUBTFUL, end]])).toMatchObject({ calls: [readA], asked: { length: 1 } });
});

test.each(['length', 'context'])(
  'asks about a call that ends text cut off by %s, which may be a thought',
  async (stop) => {
    const cut = (text) => play([[text, { cutOff: true, stop }], 'No.']);
    expect(await cut('I will look.\n@')).toMatchObject({
      text: expect.stringMatching(/^I will look\.\n@\n\nNo\./),
      calls: [],
    });
    expect((await cut('Hm.\n</think>\nI will look.\n@')).calls).toEqual([readA]);
    expect((await cut('@')).calls).toEqual([readA]);
  },
);

test('no call runs from between words that are not known', async () => {
  const words = fc.stringMatching(/^[A-ZЖÄ][bcdfжä]{1,6}(?: [bcdfжä]{1,6}){0,5}[.:]?$/);
  const gap = fc.constantFrom('\n', '\n\n', ' ');
  await fc.assert(
    fc.asyncProperty(words, gap, words, async (before, space, after) => {
      const text = [before, '@', after].join(space);
      const round = await play([text]);
      expect(round.calls).toEqual([]);
      expect(round.text.startsWith(text)).toBe(true);
    }),
    { seed: 1, numRuns: 200 },
  );
});
