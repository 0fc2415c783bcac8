import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callOf } from '../../test/support/records';
import { Fold, summaryOfCall } from './fold';
import { endingOf, mergeResults, FATES, CAUSES } from './result';
import { summaryOf } from './summary';

const MINUTE = 60_000;
const START = Date.parse('2026-03-01T10:00:00Z');
const RANDOM_ID = 'toolu_01A9bC3dE5fG7hJ2kL4mN6';
const options = { seed: 1, numRuns: 300 };

function recordOf({ raw = '{"path":"a"}', after = 0, fate = 'forwarded', cause, ...facts }) {
  const time = new Date(START + after).toISOString();
  const { record } = callOf(raw, { callId: 'call_0', time, ...endingOf(fate, cause), ...facts });
  return summaryOf(record);
}
const callsOf = (records) => Array.from(new Fold(records).calls(), summaryOfCall);

const gateway = { source: 'gateway', chat: 'one' };
const log = {
  source: 'imported',
  chat: 'one',
  logFormat: 'f',
  log: { file: 'a', line: 1 },
  watched: true,
};
const otherLog = { ...log, logFormat: 'g', log: { file: 'b', line: 1 } };
const proxy = { source: 'mcp', tool: 'find', callId: undefined };
const hook = { source: 'hook', chat: 'one', callId: undefined };
const fork = { ...log, chat: 'two', log: { file: 'b', line: 1 } };

test.each([
  ['the gateway and a log', gateway, log],
  ['a log that stamps a call 29 minutes later', gateway, { ...log, after: 29 * MINUTE }],
  ['a repaired call and its log', { ...gateway, raw: '{"path":"a",}' }, log],
  ['a log that adds a flag which is off', gateway, { ...log, raw: '{"all":false,"path":"a"}' }],
  [
    'a log that trims lines',
    { ...gateway, raw: '{"path":"a  \\nb"}' },
    { ...log, raw: '{"path":"a\\nb"}' },
  ],
  [
    'a log that drops a leading cd',
    { ...gateway, raw: '{"command":"cd /p && ls"}' },
    { ...log, raw: '{"command":"ls"}' },
  ],
  [
    'any change under a random id',
    { ...gateway, callId: RANDOM_ID },
    { ...log, callId: RANDOM_ID, raw: '{}' },
  ],
  ['a call that the gateway masked', { ...gateway, raw: '{"path":"*"}', masked: true }, log],
  ['a log with only a part of the arguments', log, { ...otherLog, raw: '{}', rawKind: 'partial' }],
  ['a fork', { ...log, request: 'one m1' }, { ...fork, request: 'two m1' }],
  [
    'a fork of a chat that went through the gateway',
    gateway,
    { ...log, request: 'one m1' },
    { ...fork, request: 'two m1' },
  ],
  ['the hook and a log', hook, { ...log, after: 20 * MINUTE }],
  ['the hook and an endpoint', { ...hook, after: MINUTE }, { source: 'endpoint' }],
  ['the API and an endpoint', { source: 'api', callId: undefined }, { source: 'endpoint' }],
  [
    "the proxy and the editor's chat",
    { ...proxy, chat: 'one' },
    { ...log, tool: 'mcp_notes_find' },
  ],
  ['the proxy and Codex', { ...proxy, callId: 'call_0' }, { ...log, tool: 'mcp__notes__find' }],
  ['the proxy and a client that tells it nothing', proxy, { ...log, tool: 'notes-find' }],
])('one call: %s', (_, ...facts) => {
  expect(callsOf(facts.map(recordOf))).toHaveLength(1);
});

test.each([
  ['31 minutes apart', gateway, { ...log, after: 31 * MINUTE }],
  ['twice through the gateway', gateway, gateway],
  ['twice in one log', log, log],
  [
    'in a log and, later, in its longer copy',
    log,
    { ...log, log: { file: 'b', line: 9 }, after: 1 },
  ],
  ['in two chats', log, { ...fork, after: 1 }],
  [
    'in two chats at the same moment',
    { ...log, request: 'one m1' },
    { ...fork, request: 'two m2' },
  ],
  ['in two chats, of which the gateway saw one', gateway, fork],
  ['with other arguments', gateway, { ...log, raw: '{"path":"b"}' }],
  ['with a flag that is on', gateway, { ...log, raw: '{"path":"a","all":true}' }],
  [
    'in another folder',
    { ...gateway, raw: '{"command":"cd a && ls"}' },
    { ...log, raw: '{"command":"cd b && ls"}' },
  ],
  [
    'under a long id that is not random',
    { ...gateway, callId: 'functions.write_note:0' },
    { ...log, callId: 'functions.write_note:0', raw: '{}' },
  ],
  ['under two ids', log, { ...otherLog, callId: 'call_1' }],
  ['to another tool', gateway, { ...log, tool: 'other' }],
  ['withheld, and then sent again', { ...gateway, fate: 'withheld' }, log],
  ["the hook's, and another chat's", hook, fork],
  [
    "the proxy's, after a logged one had ended",
    { ...proxy, after: MINUTE },
    { ...log, tool: 'n-find', fate: 'ran', ended: new Date(START).toISOString() },
  ],
])('two calls: %s', (_, ...facts) => {
  expect(callsOf(facts.map(recordOf))).toHaveLength(2);
});

test('a call has what was done to it from the guard, and the best that any record knows', () => {
  const cost = { inputTokens: 9 };
  const records = [
    { ...log, fate: 'failed', cause: 'timeout', cost, request: 'r' },
    { ...otherLog, fate: 'failed', cause: 'other', agent: 'codex' },
    { ...hook, fate: 'ran' },
    { ...gateway, raw: '{"path":"a",}' },
  ];
  expect(callsOf(records.map(recordOf))).toMatchObject([
    {
      source: 'gateway',
      outcome: 'repaired',
      cause: 'timeout',
      agent: 'codex',
      cost,
      request: 'r',
    },
  ]);
});

test('of two logs, the one with the whole arguments tells of them', () => {
  const records = [
    { ...log, raw: '{}', rawKind: 'partial' },
    { ...otherLog, after: 1 },
  ];
  expect(callsOf(records.map(recordOf))).toMatchObject([{ preview: '{"path":"a"}' }]);
});

/** Calls on a server that reuses its ids, each seen by some of the sources. `truth` names the call. */
const work = fc
  .array(
    fc.record({
      chat: fc.constantFrom('one', 'two'),
      callId: fc.constantFrom('call_0', 'call_1'),
      raw: fc.constantFrom('{"path":"a"}', '{"path":"b"}'),
      pause: fc.constantFrom(2000, 5 * MINUTE, 40 * MINUTE),
      fates: fc.array(fc.constantFrom('unknown', 'ran', 'failed'), { minLength: 4, maxLength: 4 }),
    }),
    { maxLength: 12 },
  )
  .chain((calls) =>
    fc.tuple(fc.constant(calls), fc.subarray([gateway, hook, log, otherLog], { minLength: 1 })),
  )
  .map(([calls, sources]) => {
    let after = 0;
    return calls.flatMap(({ pause, fates, ...call }, truth) => {
      after += pause;
      return sources.map((source, at) => ({
        ...recordOf({
          ...source,
          ...call,
          ...(source === hook && { callId: undefined }),
          fate: fates[at],
          after: after + 100 * at,
        }),
        truth,
      }));
    });
  });

test('each call comes out once, and none has a record of another', () => {
  fc.assert(
    fc.property(work, (records) => {
      const truths = Array.from(new Fold(records).calls(), (it) => [
        ...new Set(it.map(({ truth }) => truth)),
      ]);
      expect(truths.toSorted(([a], [b]) => a - b)).toEqual(
        [...new Set(records.map(({ truth }) => truth))].map((it) => [it]),
      );
    }),
    options,
  );
});

test('neither order, repetition nor a look in between changes the calls', () => {
  const byId = (calls) =>
    JSON.parse(JSON.stringify(calls.toSorted((a, b) => (a.id < b.id ? -1 : 1))));
  const arrivals = work
    .chain((records) => fc.subarray(records))
    .chain((some) => {
      const twice = [...some, ...some.map((it) => ({ ...it }))];
      return fc.tuple(fc.constant(some), fc.shuffledSubarray(twice, { minLength: twice.length }));
    });
  fc.assert(
    fc.property(arrivals, ([records, shuffled]) => {
      const fold = new Fold();
      for (const record of shuffled) {
        fold.add(record);
        fold.recordsOf(record);
      }
      expect(byId(Array.from(fold.calls(), summaryOfCall))).toEqual(byId(callsOf(records)));
    }),
    options,
  );
});

test('results merge to the same in any order', () => {
  const maybe = (...values) => fc.constantFrom(undefined, ...values);
  const result = fc
    .record({
      fate: fc.constantFrom(...FATES),
      cause: maybe(...CAUSES),
      result: maybe('a', 'b', 'longer'),
      ended: maybe('2026-03-01', '2026-03-02'),
      cost: maybe({ outputTokens: 1 }, { outputTokens: 2 }),
    })
    .map((it) => ({ ...it, ...endingOf(it.fate, it.cause) }));
  fc.assert(
    fc.property(result, result, result, (a, b, c) => {
      expect([c, a, b, a].reduce(mergeResults)).toEqual([a, b, c].reduce(mergeResults));
    }),
    { ...options, numRuns: 3000 },
  );
});
