import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../test/support/property';
import { callOf, openHistory, temporaryFolder } from '../../test/support/records';
import { problemIdOf } from '../diagnose/problem-id';
import { CAUSES, FATES } from '../model/result';
import { summaryOf } from '../model/summary';
import { describeFilter, filterCalls } from './filter';
import { filterChoices } from './filter-choices';
import { findCalls } from './find-calls';
import { statisticsOf } from './statistics';
import { ALL_STATUSES } from './status';

const tool = fc.constantFrom('a', 'a: b', '');
const model = fc.constantFrom('qwen', 'unknown', '');
const schemas = [{ required: ['c'] }, { required: ['b: c'] }, { type: 'object' }, { $ref: '#/x' }];
const someCalls = fc
  .array(
    fc.tuple(
      fc.constantFrom('{}', '{"c":1}', '{"c":1,}', '{"c":"x'),
      fc.record({
        tool,
        model,
        fate: fc.constantFrom(...FATES),
        cause: fc.constantFrom(undefined, ...CAUSES),
        endpoint: fc.constantFrom(undefined, 'Local'),
        watched: fc.constantFrom(undefined, true),
        source: fc.constantFrom('endpoint', 'imported', 'demo'),
        retryOf: fc.option(fc.nat(6).map(String), { nil: undefined }),
      }),
      fc.constantFrom(...schemas),
    ),
    { maxLength: 12 },
  )
  .map((all) =>
    all.map(([raw, facts, schema], id) => callOf(raw, { ...facts, id: String(id) }, schema)),
  );
const someFilter = fc.record(
  {
    tool,
    model,
    status: fc.constantFrom(...ALL_STATUSES),
    kind: fc.constantFrom('missing', ''),
    reason: fc.constantFrom('refused', 'other', 'declined'),
    source: fc.constant('endpoint'),
    endpoint: fc.constant('Local'),
    isSaved: fc.boolean(),
    isRetry: fc.boolean(),
    isAccepted: fc.boolean(),
    isDemo: fc.boolean(),
    text: fc.constantFrom('"C"', 'qwen'),
  },
  { requiredKeys: [] },
);

function figuresOf({ total, models, tools, repairs, refusals, fields, retries, ...more }) {
  const { problems, saved, sources, endpoints } = more;
  const cells = [total, ...models, ...tools, ...sources, ...endpoints].flatMap((row) => [
    row,
    ...ALL_STATUSES.map((status) => ({
      count: row.counts[status],
      filter: { ...row.filter, status },
    })),
  ]);
  const succeeded = { count: retries.succeeded, filter: retries.succeededFilter };
  return [...cells, ...repairs, ...refusals, ...fields, retries, succeeded, ...problems, saved];
}

test('every figure of the statistics and of Filter Calls is the count of its own filter', async () => {
  const history = openHistory(temporaryFolder(), { enabled: false });
  const property = fc.asyncProperty(someCalls, someFilter, async (calls, current) => {
    await history.clear();
    for (const call of calls) history.add(call);
    const figures = [
      ...[true, false].flatMap((isDemo) => figuresOf(statisticsOf(history.calls, isDemo))),
      ...Object.values(await filterChoices(history, current)).flat(),
      ...Object.values(await filterChoices(history, { text: current.text })).flat(),
    ];
    expect(history.calls).toHaveLength(calls.length);
    const found = await Promise.all(
      figures.map(async ({ filter }) =>
        (await findCalls(history, filter)).filter(
          (it) => !filter.problem || problemIdOf(it) === filter.problem,
        ),
      ),
    );
    expect(figures.map(({ count }) => count)).toEqual(found.map(({ length }) => length));
  });
  await fc.assert(property, runs);
});

test.each([
  [{}, ''],
  [{ model: '' }, 'unknown model'],
  [{ tool: '' }, 'unknown tool'],
  [{ kind: '' }, 'unknown kind'],
  [{ isRetry: false }, 'without retries'],
  [{ isRetry: true, isAccepted: true }, 'retries, not refused'],
])('the filter %j reads %j', (filter, words) => {
  expect(describeFilter(filter)).toBe(words);
});

test('a held-back call that was sent again is no retry', () => {
  const calls = [
    callOf('{}', { id: 'refused' }),
    callOf('{"path":"a"}', { id: 'held', fate: 'withheld' }),
    callOf('{"path":"b"}', { id: 'retry', retryOf: 'refused' }),
    callOf('{"path":"a"}', { retryOf: 'held' }),
  ].map(({ record }) => summaryOf(record));
  const { retries } = statisticsOf(calls, false);
  expect(retries).toMatchObject({ count: 1, succeeded: 1 });
  expect(filterCalls(calls, retries.filter)).toMatchObject([{ id: 'retry' }]);
});

test('a tool that is set stays on offer when the other parts leave it no call', async () => {
  const history = openHistory(temporaryFolder(), { enabled: false });
  history.add(callOf('{}'));
  const choices = await filterChoices(history, { tool: 'write_note', status: 'valid' });
  expect(choices.tool).toMatchObject([{ name: 'write_note', count: 0 }]);
});
