import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { text, validCall } from '../../test/support/arbitraries';
import { runs } from '../../test/support/property';
import { noteSchema } from '../../test/support/records';
import { REPAIR_KINDS } from '../engine/kinds';
import { readCheckOptions } from '../engine/options';
import { TRUNCATION_MODES } from '../engine/types';
import { checkCall } from '../guard/check-call';
import { runRound } from '../guard/guard';
import { MODES } from '../guard/mode';
import { RoundError } from '../guard/round-error';
import { decodeLine } from '../history/decode';
import { callLines } from '../history/encode';
import { recordOf } from '../model/build-call';
import { inputOf } from '../model/call';
import { replay } from './replay';
import { withArguments } from './sent-call';

const FACTS = { source: 'endpoint', fate: 'forwarded' };
const ignore = () => {};

function callsIn(file) {
  const lines = file
    .trim()
    .split('\n')
    .map((line) => decodeLine(JSON.parse(line), 1));
  return lines
    .filter(({ type }) => type === 'call')
    .map(({ record, schemaId }) => ({
      record,
      schema: lines.find(({ type, id }) => type === 'schema' && id === schemaId)?.schema,
    }));
}

const stored = (call) => callsIn(callLines(call, () => false))[0];
/** The first release stored no `leak`, and refused no call as unreadable. */
const asReleased = ({ record, schema }) =>
  stored({ schema, record: record.leak?.isUnreadable ? record : { ...record, leak: undefined } });

/** As JSON, which is how a verdict is kept. */
function verdictOf(call) {
  const { outcome, repairs, problems, retryMessage, defect, reason } = call;
  const verdict = { outcome, repairs, problems, retryMessage, defect, reason };
  return JSON.parse(JSON.stringify({ ...verdict, input: inputOf(call) }));
}

function expectOwnVerdict({ record, schema }) {
  const { now, change, isWorse } = replay({ record, schema }, schema, record.options ?? {});
  expect([verdictOf(now), change, isWorse]).toEqual([verdictOf(record), 'unchanged', false]);
}

const options = fc
  .record({
    strict: fc.boolean(),
    truncation: fc.constantFrom(...TRUNCATION_MODES),
    disabledRepairs: fc.oneof(fc.subarray(['tool-name']), fc.subarray([...REPAIR_KINDS])),
    pathFields: fc.subarray(['title']),
    stateReplacingFields: fc.subarray(['tags']),
  })
  .map(readCheckOptions);

const rounds = validCall.chain(({ tool, value }) => {
  const json = JSON.stringify(value);
  const [key = 'title'] = Object.keys(value);
  const parsed = fc.oneof(
    fc.constantFrom(value, [value], { arguments: value }),
    fc.jsonValue({ maxDepth: 1 }).map((it) => ({ ...value, [key]: it })),
  );
  const raw = fc.oneof(
    parsed.map((it) => JSON.stringify(it)),
    fc.constantFrom(json, json.replace(/}$/, ',}'), json.slice(0, -1)),
    fc.nat(json.length).map((end) => json.slice(0, end)),
    text,
  );
  return fc.record({
    tools: fc.constantFrom([tool], [tool, { name: 'other' }], [{ name: tool.name }]),
    name: fc.constantFrom('tool', 'tool', 'functions.tool', 'TOOL', 'tool:0', 'other', 'nothing'),
    reply: fc.oneof(
      fc.record({ args: fc.oneof(raw, parsed) }),
      fc.record({ args: raw, ending: fc.constantFrom('}</tool_call>', '}', '') }),
    ),
    cutOff: fc.boolean(),
    mode: fc.constantFrom('repair', ...MODES),
    check: options,
  });
});

async function recordsOf({ tools, name, reply: { args, ending }, cutOff, mode, check }) {
  async function* ask() {
    const isText = ending !== undefined;
    if (isText)
      yield { type: 'text', text: `<tool_call>{"name":"${name}","arguments":${args}${ending}` };
    yield { type: 'end', cutOff, calls: isText ? [] : [{ id: 'a', name, args }] };
  }
  const records = [];
  const onAttempt = ({ calls }) => records.push(...calls.map((call) => recordOf(call, FACTS)));
  await runRound({
    ask,
    tools,
    settings: { mode, check, maxRetries: 0, recoverLeakedCalls: true, stripControlTokens: true },
    listener: { onText: ignore, onReasoning: ignore, onActivity: ignore, onAttempt },
  }).catch((error) => {
    if (!(error instanceof RoundError)) throw error;
  });
  return records;
}

test('any record, with its own schema and options, replays to its own verdict', async () => {
  const seen = new Set();
  const property = fc.asyncProperty(rounds, async (round) => {
    for (const call of await recordsOf(round)) {
      for (const form of [call, stored(call), asReleased(call)]) expectOwnVerdict(form);
      const { outcome, leak, sentName, rawState, watched, problems } = call.record;
      const traits = [outcome, rawState, problems?.[0].kind, watched && 'watched'];
      for (const trait of [...traits, sentName && 'misspelt', leak && `cut: ${leak.isCut}`])
        seen.add(trait);
    }
  });
  await fc.assert(property, { ...runs, numRuns: runs.numRuns * 2 });
  // Or the property would hold only because the hard cases never came up.
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...'valid repaired refused unchecked parsed unknown-tool watched misspelt'.split(' '),
      'cut: true',
      'cut: false',
    ]),
  );
});

test('every call that the released version stored replays as unchanged', () => {
  const calls = callsIn(readFileSync('test/logs/toolmend-v1-history.jsonl', 'utf8'));
  const changes = calls.map(
    ({ record, schema }) => replay({ record, schema }, schema, record.options ?? {}).change,
  );
  expect(new Set(changes)).toEqual(new Set(['unchanged']));
});

function noteCall(sent) {
  const tools = [{ name: 'write_note', inputSchema: noteSchema }];
  const call = { id: 'a', name: 'write_note', args: '{"path":"a"}', ...sent };
  return stored(recordOf(checkCall(call, tools, {}), FACTS)).record;
}

const leak = { format: 'Hermes', isCut: false };

test.each([
  ['tool-name', { name: 'WriteNote' }],
  ['leaked-call', { leak }],
])('a call that needed %s is refused with that repair off', (kind, sent) => {
  expect(replay({ record: noteCall(sent) }, noteSchema, { disabledRepairs: [kind] })).toMatchObject(
    {
      change: 'now refused',
      isWorse: true,
    },
  );
});

test.each([
  ['tool-name', { name: 'WriteNote' }],
  ['leaked-call', { leak }],
])('a refused call still needs %s under a schema that accepts it', (kind, sent) => {
  expect(replay({ record: noteCall({ ...sent, args: '{}' }) }, {}, {}).now).toMatchObject({
    outcome: 'repaired',
    repairs: [{ kind }],
  });
});

test('an unclosed call is judged by its arguments once they have been edited', () => {
  const record = noteCall({ leak: { ...leak, isCut: true } });
  expect(replay({ record }, noteSchema, {}).now.outcome).toBe('refused');
  expect(
    replay({ record: withArguments(record, '{"path":"b"}') }, noteSchema, {}).now.input,
  ).toEqual({
    path: 'b',
  });
});
