import { expect, test } from 'vitest';
import { noteSchema } from '../../../test/support/records';
import { decide } from './decide';

function decideOn(toolArgs, { origin = 'mcp-cache', mode = 'repair', check = {} } = {}) {
  const event = { toolName: 'note', toolArgs, sessionId: 'chat-1', cwd: '/project' };
  const findSchema = () => (origin ? { schema: noteSchema, origin } : undefined);
  return decide(event, findSchema, { mode, check });
}

const [sound, repairable, hopeless] = [{ path: 'a' }, { path: 'a', tags: 'x' }, { tags: [] }];
const modified = { modifiedArgs: { path: 'a', tags: ['x'] } };
const denied = {
  permissionDecision: 'deny',
  permissionDecisionReason: expect.stringContaining('"path" is required'),
};

test.each([
  ['passes a valid call', sound, {}, undefined, 'valid forwarded'],
  ['repairs', repairable, {}, modified, 'repaired forwarded'],
  ['repairs by a snapshot', repairable, { origin: 'snapshot' }, modified, 'repaired forwarded'],
  ['denies by a current schema', hopeless, {}, denied, 'refused withheld'],
  ["denies by an extension's schema", hopeless, { origin: 'editor' }, denied, 'refused withheld'],
  [
    'never denies by a snapshot',
    hopeless,
    { origin: 'snapshot' },
    undefined,
    'refused forwarded watched',
  ],
  ['passes an unknown tool', hopeless, { origin: null }, undefined, 'unchecked forwarded'],
  [
    'only watches a repair',
    repairable,
    { mode: 'observe' },
    undefined,
    'repaired forwarded watched',
  ],
  ['only watches a refusal', hopeless, { mode: 'observe' }, undefined, 'refused forwarded watched'],
])('%s', (_, args, settings, answer, recorded) => {
  const decision = decideOn(args, settings);
  const { outcome, fate, watched } = decision.call.record;
  expect(decision.answer).toEqual(answer);
  expect([outcome, fate, ...(watched ? ['watched'] : [])].join(' ')).toBe(recorded);
});

test('records where the call came from and how it was checked', () => {
  const { call } = decideOn({ path: 'a', limit: 99 }, { check: { strict: true } });
  expect(call.schema).toBe(noteSchema);
  expect(call.record).toMatchObject({
    source: 'hook',
    chat: 'chat-1',
    workspace: '/project',
    tool: 'note',
    raw: '{"path":"a","limit":99}',
    rawState: 'parsed',
    schemaOrigin: 'mcp-cache',
    options: { strict: true },
    outcome: 'refused',
  });
});

test.each([
  ['a free-form call', { toolName: 'apply_patch', toolArgs: '*** Begin Patch' }],
  ["the Local harness's event", { tool_name: 'note', tool_input: {} }],
  ['no event', undefined],
])('has nothing to say about %s', (_, event) => {
  expect(decide(event, () => undefined, { mode: 'repair', check: {} })).toBeUndefined();
});
