import { expect, test } from 'vitest';
import { endsOf, jsonLines, readRecords } from '../../../test/support/agent-logs';

const messages = [
  { role: 'user', content: 'Go.' },
  { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'open', arguments: '{}' } }] },
  { role: 'tool', tool_call_id: 'a', content: 'No.', status: 'error' },
];
const tools = [{ name: 'open', parameters: { type: 'object', required: ['path'] } }];

test.each([
  ['a key', { trajectory: messages }],
  ['two keys', { run: { history: messages } }],
  ['a list of runs', { simulations: [{ messages }] }],
  ['a key, as text', { messages: JSON.stringify(messages) }],
])('finds messages under %s', async (_, fields) => {
  const quiet = { id: 1, trajectory: [messages[0], { role: 'assistant', content: 'No.' }] };
  const text = jsonLines([quiet, { id: 2, model: 'mock-7b', tools, ...fields }]);
  const { records, skipped } = await readRecords(text);
  expect(endsOf(records)).toEqual(['open other']);
  expect(records[0]).toMatchObject({ model: 'mock-7b', outcome: 'refused' });
  expect(skipped).toBe('');
});
