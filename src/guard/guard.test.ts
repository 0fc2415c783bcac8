import { expect, test } from 'vitest';
import { guardSettingsOf, readSettings } from '../session/settings';
import { runRound } from './guard';

const schemaOf = (properties) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
});
const tools = [
  { name: 'read', inputSchema: schemaOf({ path: { type: 'string' } }) },
  { name: 'tag', inputSchema: schemaOf({ tags: { type: 'array' } }) },
];

function play(replies, settings = {}, offered = tools) {
  const seen = { text: '', followUps: [], attempts: [], activities: [] };
  async function* ask(followUp) {
    const { text, reasoning, calls = [], ...end } = replies[seen.followUps.push([...followUp]) - 1];
    if (reasoning) yield { type: 'reasoning', text: reasoning };
    if (text) yield { type: 'text', text };
    for (const [name, args] of calls) yield { type: 'holding', name, size: args.length };
    yield {
      type: 'end',
      cutOff: false,
      ...end,
      calls: calls.map(([name, args], at) => ({ id: `c${at}`, name, args })),
    };
  }
  const listener = {
    onText: (text) => (seen.text += text),
    onReasoning: () => {},
    onActivity: (activity) => seen.activities.push(activity),
    onAttempt: ({ calls }) =>
      seen.attempts.push(calls.map((it) => [it.verdict.outcome, it.forwarded])),
  };
  const round = {
    ask,
    tools: offered,
    listener,
    advice: 'See the Toolmend panel.',
    settings: { ...guardSettingsOf(readSettings(() => undefined)), ...settings },
  };
  return { seen, result: runRound(round) };
}

test('forwards repaired calls in order, with no second request', async () => {
  const { seen, result } = play([
    {
      calls: [
        ['tag', '{"tags":"a",}'],
        ['read', '{"path":"x"}'],
      ],
    },
  ]);
  expect((await result).calls).toEqual([
    { id: 'c0', name: 'tag', input: { tags: ['a'] } },
    { id: 'c1', name: 'read', input: { path: 'x' } },
  ]);
  expect(seen.followUps).toEqual([[]]);
});

test('withholds every call when one is refused, and tells the model about each', async () => {
  const { seen, result } = play([
    {
      text: 'First.',
      state: { reasoning: 'why' },
      calls: [
        ['tag', '{"tags":"a"}'],
        ['read', '{"path":"x'],
      ],
    },
    { text: 'Second.', calls: [['read', '{"path":"xy"}']] },
  ]);
  expect((await result).calls).toEqual([{ id: 'c0', name: 'read', input: { path: 'xy' } }]);
  expect(seen.attempts).toEqual([
    [
      ['repaired', false],
      ['refused', false],
    ],
    [['valid', true]],
  ]);
  const [reply, withheld, refused] = seen.followUps[1];
  expect(reply).toMatchObject({ text: 'First.', state: { reasoning: 'why' } });
  expect(reply.calls.map(({ input }) => input)).toEqual([{ tags: ['a'] }, {}]);
  expect(withheld.content[0].text).toMatch(/not run.*Send it again/);
  expect(refused.content[0].text).toContain('cut off');
  expect(seen.text).toMatch(
    /^First\.\n\nSecond\.\n\n\*\*Toolmend:\*\* The model's call to `\w+` did not run/,
  );
  expect(seen.activities.at(-1)).toEqual({ tool: 'read', size: 13, retry: 1 });
});

test.each([0, 2])('gives up after %i retries, naming the tool and fields', async (maxRetries) => {
  const { seen, result } = play(Array(3).fill({ calls: [['read', '{}']] }), { maxRetries });
  await expect(result).rejects.toThrow(/`read` \(wrong or missing: `path`\).*Toolmend panel/);
  expect(seen.followUps).toHaveLength(maxRetries + 1);
});

test('keeps Markdown from a model out of the error', async () => {
  const { result } = play([{ calls: [['`![x](http://a.test)', '{}']] }], { maxRetries: 0 });
  await expect(result).rejects.toThrow('`??[x]?http???a.test?` (no such tool)');
});

test('takes every unfinished call of a cut-off reply for cut', async () => {
  const calls = [
    ['read', '{"path":"x"'],
    ['read', '{"path":"y"'],
  ];
  const { seen, result } = play([{ calls, cutOff: true }, { text: 'Sorry.' }]);
  expect((await result).calls).toEqual([]);
  expect(seen.attempts[0].map(([outcome]) => outcome)).toEqual(['refused', 'refused']);
});

test('passes a call on as it came when the check itself fails', async () => {
  const broken = {
    name: 'read',
    get inputSchema() {
      throw new Error('boom');
    },
  };
  const { result } = play([{ calls: [['read', '{"path":7}']] }], {}, [broken]);
  expect((await result).calls[0].input).toEqual({ path: 7 });
});

test('in observe mode, forwards what parses untouched and says what it could not', async () => {
  const calls = [
    ['tag', '{"tags":"a"}'],
    ['read', '{}'],
    ['read', '{"path":"x",}'],
  ];
  const { seen, result } = play([{ calls }], { mode: 'observe' });
  expect((await result).calls.map(({ input }) => input)).toEqual([{ tags: 'a' }, {}]);
  expect(seen.attempts).toEqual([
    [
      ['repaired', true],
      ['refused', true],
      ['repaired', false],
    ],
  ]);
  expect(seen.text).toContain('could not be passed on');
});

test('in observe mode, a reply with nothing to forward is an error', async () => {
  const { result } = play([{ calls: [['read', '{"path']] }], { mode: 'observe' });
  await expect(result).rejects.toThrow(/observe mode/);
});

test('checks arguments that are already an object, and leaves that object alone', async () => {
  const args = Object.freeze({ tags: 'a' });
  const { seen, result } = play([{ calls: [['read', { file: 7 }]] }, { calls: [['tag', args]] }]);
  expect((await result).calls).toEqual([{ id: 'c0', name: 'tag', input: { tags: ['a'] } }]);
  expect(seen.followUps[1][0].calls[0].input).toEqual({ file: 7 });
});

test('asks again when a reply holds only reasoning', async () => {
  const { seen, result } = play([{ reasoning: 'Hm.' }, { text: 'Yes.' }]);
  await result;
  expect(seen.text).toBe('Yes.');
  expect(seen.followUps[1][1].content[0].text).toMatch(/was empty/);
});
