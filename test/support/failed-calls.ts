import { join } from 'node:path';

export const FILE =
  'export function total(order) {\r\n\tlog(order);\r\n\treturn order.price;\r\n}\r\n';
const NOT_FOUND = 'String replacement failed: Could not find matching text to replace.';

/** Two chats with a call of each fate. The edits are of order-service.ts, which should hold `FILE`. */
export function failedCallsIn(workspace) {
  const filePath = join(workspace, 'order-service.ts');
  const oldString = 'export function total(order) {\n    log(order);\n    return order.cost;';
  const failed = (cause, result) => ({ fate: 'failed', cause, result });
  const edit = ['replace_string_in_file', { filePath, oldString, newString: 'a\nb' }];
  const paid = { endpoint: 'Local', cost: { inputTokens: 9000, milliseconds: 2500 } };
  const outside = { filePath: join(workspace, '../outside.ts'), oldString };
  return [
    [edit[0], outside, { ...failed('edit-not-found', NOT_FOUND), chat: 'old' }],
    ['Bash', { command: 'cd /a && npm test' }, { ...failed('command-failed', '1'), chat: 'old' }],
    [
      'create_file',
      { content: 'x\n'.repeat(900), filePath: '/a/late.ts' },
      { outcome: 'repaired' },
    ],
    ['grep_search', { query: 'total' }, {}],
    ['list_dir', { path: '/a/src' }, { fate: 'unknown' }],
    ['run_in_terminal', { command: 'git push' }, { fate: 'declined', result: 'Skipped.' }],
    [edit[0], { filePath, oldString: 'order' }, failed('edit-not-unique', 'Multiple matches.')],
    [...edit, { ...failed('edit-not-found', NOT_FOUND), ...paid, log: { file: 'c.log', line: 7 } }],
    [...edit, { fate: 'withheld', cause: 'repeated', failedBefore: 2, result: 'Read it again.' }],
  ].map(([tool, input, facts], at) => ({
    id: `c${at}`,
    time: new Date(Date.now() - 60_000 + at).toISOString(),
    tool,
    raw: JSON.stringify(input),
    outcome: 'valid',
    fate: 'ran',
    model: 'alpha-70b',
    agent: 'copilot-chat',
    chat: 'new',
    ...facts,
  }));
}
