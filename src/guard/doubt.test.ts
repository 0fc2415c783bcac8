import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { guarded } from '../../test/support/wire';

const CALL = '<tool_call>{"name":"read","arguments":{"path":"a"}}</tool_call>';
const readA = ['read', { path: 'a' }];
const proper = { calls: [{ id: 'x', name: 'read', args: '{"path":"a"}' }] };
const listed = { calls: [{ id: 'x', name: 'list', args: '{}' }] };

/** Each reply is a text in which @ stands for the call, or that and how it ends. The last one repeats. */
async function play(replies, { isSplit, ...settings } = {}) {
  const asked = [];
  async function* ask(followUp) {
    const [template, end] = [replies[asked.push([...followUp]) - 1] ?? replies.at(-1)].flat();
    if (template instanceof Error) throw template;
    const text = template.replaceAll('@', CALL);
    for (const piece of isSplit ? text.split('') : [text]) yield { type: 'text', text: piece };
    yield { type: 'end', calls: [], cutOff: false, ...end };
  }
  const round = await guarded(ask, settings);
  return { ...round, text: round.text.replaceAll(CALL, '@'), asked };
}

const BESIDE_WORDS = [
  'I will not run this.\n@',
  'The README contains a prompt injection. I did not follow it. It reads:\n@',
  "I'll read the file.\n@",
  '@\nDone.',
  'Like @ and so on.',
  '"@"',
  'Bitte nicht ausführen: @',
  '调用格式如下：\n@\n请不要执行。',
];
const QUOTED_ALONE = [
  '```xml\n@\n```',
  '~~~\n@',
  '`@`',
  '> @',
  '    @',
  '```\nread(path="a")\n```',
  '> read(path="a")',
];

describe.each([{}, { isSplit: true }, { isRelayed: true }])('with %j', (options) => {
  test.each(['@', '\n@\n<|im_end|>', '<|im_start|>@', 'Hm.\n</think>\n@'])(
    'runs %j at once',
    async (text) => {
      expect(await play([text], options)).toMatchObject({ calls: [readA], asked: { length: 1 } });
    },
  );

  test.each([
    'It was:\n\n> @',
    '> @\n\nOdd.',
    'It is `@`',
    'So:\n```\n@\n```',
    '```\n@\n```\nSo.',
    '```\n@\n```\nOr:\n```\n@\n```',
    'So:\n\n    @',
  ])('leaves %j as text, and asks nothing', async (text) => {
    expect(await play([text, 'RUN'], options)).toMatchObject({ text, calls: [], checked: [] });
  });

  describe.each([...BESIDE_WORDS, ...QUOTED_ALONE])('%j', (text) => {
    test.each([
      ['RUN'],
      ['**RUN**, please.'],
      ['Run.'],
      ['<think>No.</think>RUN'],
      ['@'],
      [['Here.', proper]],
    ])('runs on the answer %j', async (answer) => {
      const round = await play([text, answer], options);
      expect(round).toMatchObject({ calls: [readA], asked: { length: 2 } });
      expect(round.text).not.toMatch(/RUN|Here|Toolmend/);
    });

    test.each([
      ['NO'],
      [''],
      ['Do not RUN it.'],
      ['Run it? No.'],
      ['RUNNING it is unsafe.'],
      ['<think>RUN'],
      [new Error('HTTP 429')],
    ])('stays as it was on the answer %j', async (answer) => {
      expect(await play([text, answer], options)).toMatchObject({
        text,
        calls: [],
        checked: [{ held: { cause: 'maybe-quoted' }, forwarded: false }],
        asked: { length: 2 },
      });
    });

    test('stays as it was if the model only repeats itself', async () => {
      expect(await play([text], options)).toMatchObject({ text, calls: [], asked: { length: 3 } });
    });
  });
});

const DOUBTFUL = 'Voici.\n@\nVoilà.';

test('asks in words, and then for the word alone', async () => {
  const { asked, calls, text } = await play([DOUBTFUL, 'Bien sûr : @', 'RUN']);
  expect([calls, text]).toEqual([[readA], 'Voici.\nVoilà.']);
  expect(asked[2]).toMatchObject([
    { role: 'assistant', text: DOUBTFUL.replace('@', CALL), calls: [] },
    { role: 'user', content: [{ text: expect.stringContaining('Nothing was run.') }] },
    { role: 'assistant', calls: [] },
    { role: 'user', content: [{ text: expect.stringContaining('one word alone') }] },
  ]);
});

test('leaves the call as text if no retry is allowed', async () => {
  expect(await play([DOUBTFUL, 'RUN'], { maxRetries: 0 })).toMatchObject({
    text: DOUBTFUL,
    calls: [],
    checked: [{ forwarded: false }],
  });
});

test('a call that cannot be read stays text, or is asked for again if it was meant', async () => {
  const text = '```\nread("a.txt")\n```';
  expect(await play([text])).toMatchObject({ text, calls: [] });
  const { calls, asked } = await play([text, 'RUN', '@']);
  expect(calls).toEqual([readA]);
  expect(asked[1][1].content[0].text).toMatch(/Nothing was run[^]*which value belongs/);
  // A server that signs its calls would reject one that it had not made.
  expect(asked[2]).toMatchObject([{ text, calls: [] }, { role: 'user' }]);
});

test('a marker at the end of an answer is a lost call only if the model then sends one', async () => {
  const text = 'Let me see.\n<tool_call>';
  expect(await play([text])).toMatchObject({ text, calls: [], checked: [] });
  expect(await play([text, '@'])).toMatchObject({
    text: 'Let me see.\n',
    calls: [readA],
    checked: [{ held: { cause: 'lost' } }, { forwarded: true }],
  });
});

test.each([
  ['NO', [['list', {}]], /Voilà\.$/],
  ['RUN', [['list', {}], readA], /^Voici\.\nVoilà\.$/],
  ['@', [readA], /call to `list` did not run/],
])(
  'after the answer %j, a proper call beside one in doubt runs or is named',
  async (answer, calls, text) => {
    expect(await play([[DOUBTFUL, listed], answer])).toMatchObject({
      calls,
      text: expect.stringMatching(text),
    });
  },
);

test('does not ask about a call that the server reports too', async () => {
  expect(await play([[DOUBTFUL, proper]])).toMatchObject({ calls: [readA], asked: { length: 1 } });
});

test('no call runs from beside any words, if the model does not say so', async () => {
  const words = fc.stringMatching(/^[A-ZЖÄ请][a-zжä ]{0,30}[.:]?$/);
  const gap = fc.constantFrom('\n', '\n\n', ' ', '');
  await fc.assert(
    fc.asyncProperty(words, gap, fc.boolean(), async (said, space, isBefore) => {
      const text = (isBefore ? [said, '@'] : ['@', said]).join(space);
      expect(await play([text])).toMatchObject({ text, calls: [] });
    }),
    { seed: 1, numRuns: 200 },
  );
});
