import { expect, test } from 'vitest';
import { callOf } from '../../test/support/records';
import { summaryOf } from '../model/summary';
import { rowTextOf } from './row-text';

test.each([
  ['{"path":"a.ts"}', { fate: 'ran' }, 'worked: a.ts', ['write_note']],
  ['{"path":"a.ts"}', {}, 'unknown: a.ts', ['write_note']],
  ['{"path":"a.ts",}', { fate: 'ran' }, 'repaired: a.ts', ['write_note']],
  [
    '{"path":"a",}',
    { fate: 'ran', watched: true },
    'worked: a',
    ['write_note', 'could be repaired'],
  ],
  ['{"path":"a",}', { source: 'doctor', fate: 'unknown' }, 'test: a', ['write_note', 'repaired']],
  ['{"path":"a"}', { source: 'doctor', fate: 'withheld' }, 'not run: a', ['test', 'write_note']],
  ['{"path":"a"}', { fate: 'declined' }, 'declined: a', ['write_note']],
  ['{"path":"a"}', { fate: 'withheld' }, 'not run: a', ['write_note']],
  [
    '{"path":"a"}',
    { fate: 'withheld', cause: 'repeated', failedBefore: 2 },
    'loop stopped: a',
    ['repeated', 'write_note'],
  ],
  ['{"path":"a","limit":"x"}', {}, 'wrong value: a', ['write_note']],
  [
    '{"path":"a"}',
    { fate: 'ran', warnings: [{ kind: 'misspelt-key', path: 'limits', message: '' }] },
    'looks damaged: a',
    ['misspelt-key', 'write_note'],
  ],
  ['{}', {}, 'field missing: write_note', []],
  ['{"path":"src/ser', {}, 'cut off: ser…', ['write_note', 'src/ser…']],
  [
    '{"path":"src/customer-order-service.ts"}',
    { fate: 'failed', cause: 'edit-not-found' },
    'no match: customer-order-service.ts',
    ['write_note', 'src/customer-order-service.ts'],
  ],
  [
    '{"path":"a","command":"cd /work/project && npm\\n test"}',
    { fate: 'failed', cause: 'command-failed' },
    'failed: npm test',
    ['write_note'],
  ],
])('%s with %j reads %j', (raw, facts, label, details) => {
  expect(rowTextOf(summaryOf(callOf(raw, facts).record))).toMatchObject({ label, details });
});

test.each([
  ['multi_replace_string_in_file', 'edit'],
  ['run_in_terminal', 'run'],
  ['semantic_search', 'search'],
  ['Bash', 'Bash'],
  ['NotebookEdit', 'Edit'],
  ['mcp__my_list__create_issue', 'create'],
  ['mcp_github_merge_pull_request', 'merge'],
  ['internationalise', 'internat…'],
])('a narrow row calls %s "%s"', (tool, briefTool) => {
  const summary = summaryOf({ ...callOf('{"path":"a"}').record, tool });
  expect(rowTextOf(summary)).toMatchObject({ briefTool, details: [tool] });
});
