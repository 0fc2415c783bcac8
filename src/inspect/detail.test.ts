import { expect, test } from 'vitest';
import { callOf } from '../../test/support/records';
import { detailOf } from './detail';

const detail = (raw, facts) => detailOf(callOf(raw, facts), [], []);
const fieldsOf = (raw, facts) =>
  detail(raw, facts).arguments?.fields.map(({ name, value }) => [name, value[0].text]);

test.each([
  [{ fate: 'forwarded' }, /^The call was passed on. Its result is not known/],
  [{ fate: 'unknown' }, /^The result is not known/],
  [{ fate: 'failed' }, /^The call was reported as an error. It fit the schema/],
  [{ fate: 'declined' }, /not a failure/],
  [
    { fate: 'failed', cause: 'timeout', failedBefore: 1 },
    /too long. The same call had failed once/,
  ],
  [{ fate: 'withheld', cause: 'repeated' }, /stopped a loop: it held the call back/],
  [{ fate: 'withheld', cause: 'repeated', gaveUp: true }, /stopped a loop: it ended the request/],
])('says what happened to a call with %j', (facts, sentence) => {
  expect(detail('{"path":"a"}', facts).sentence).toMatch(sentence);
});

test('a result is an error, with advice, only if the call did not work', () => {
  const text = [{ text: 'Error: x' }];
  expect(detail('{"path":"a"}', { fate: 'ran', result: 'Error: x' })).toMatchObject({
    error: undefined,
    advice: undefined,
    result: text,
  });
  expect(detail('{"path":"a"}', { fate: 'failed', result: 'Error: x' })).toMatchObject({
    error: text,
    advice: expect.any(String),
    result: undefined,
  });
});

test('the advice on a call that was cut off is about its length, not its fields', () => {
  expect(detail('{"path":"a","content":"hal').advice).toContain('output limit');
});

test('lists arguments a field at a time, and keeps a string apart from a number', () => {
  const input = { path: 'a', n: 5, s: '5', empty: '', tags: ['x'], edits: [{ old: 'a\nb' }] };
  expect(fieldsOf(JSON.stringify(input))).toEqual([
    ['path', 'a'],
    ['n', '5'],
    ['s', '"5"'],
    ['empty', '""'],
    ['tags', '["x"]'],
    ['edits[0].old', 'a\nb'],
  ]);
});

test('shows repaired arguments only if the tool got them, and none that a log lost', () => {
  const raw = '{"path":"a","limit":"5"}';
  expect(fieldsOf(raw)[1]).toEqual(['limit', '5']);
  expect(fieldsOf(raw, { watched: true })[1]).toEqual(['limit', '"5"']);
  expect(fieldsOf('{}', { rawState: 'lost' })).toBeUndefined();
});

test.each([
  ['{"limit":99}', { watched: true }, /Toolmend can repair many/],
  ['{"limit":99}', {}, /^Turn on Toolmend's strict option/],
  ['{"limit":1}', {}, /nothing left to repair/],
])(
  'the advice on a rejected %s with %j offers only what Toolmend has not done',
  (raw, facts, advice) => {
    const schema = { type: 'object', properties: { limit: { type: 'integer', maximum: 50 } } };
    const call = callOf(raw, { fate: 'rejected', ...facts }, schema);
    expect(detailOf(call, [], []).advice).toMatch(advice);
  },
);
