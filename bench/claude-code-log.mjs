import { appendFileSync } from 'node:fs';

const code = (lines) =>
  Array.from(
    { length: lines },
    (_, at) => `  const item${at} = await load("items/${at}.json", { retries: ${at % 5} });`,
  ).join('\n');
const numbered = (text) =>
  text
    .split('\n')
    .map((line, at) => `${String(at + 1).padStart(6)}→${line}`)
    .join('\n');
const path = '/home/dev/project/src/items.ts';
const read = (lines) => ({
  name: 'Read',
  input: { file_path: path },
  content: numbered(code(lines)),
  toolUseResult: { type: 'text', file: { filePath: path, content: code(lines) } },
});
const bash = (command, output) => ({
  name: 'Bash',
  input: { command, description: 'Look at the items' },
  content: output,
  toolUseResult: { stdout: output, stderr: '', interrupted: false },
});
const listing = (lines) =>
  Array.from(
    { length: lines },
    (_, at) => `src/items/item${at}.ts:${at + 3}:  throw new Error('not found');`,
  ).join('\n');
const typeErrors = (lines) =>
  Array.from(
    { length: lines },
    (_, at) => `src/items.ts(${at + 3},7): error TS2304: Cannot find name 'item${at}'.`,
  ).join('\n');
const edit = (lines) => ({
  name: 'Edit',
  input: { file_path: path, old_string: code(lines), new_string: code(lines + 2) },
  content: `The file ${path} has been updated.`,
  toolUseResult: { filePath: path, oldString: code(lines), originalFile: code(80) },
});
const failing = (call, content) => ({ ...call, content, toolUseResult: content, is_error: true });

/** As in real logs, one call in fifteen fails, most commands have a pipe, and a call with its result takes about 7 KB. */
const CALLS = [
  ...[10, 30, 70, 160].map(read),
  bash('ls src/items# | head -20', 'index.ts\nitems.test.ts\nitems.ts'),
  bash(
    'git status --short && git log --oneline -#',
    ' M src/items.ts\n1a2b3c4 Fix the failed load',
  ),
  bash('cd /home/dev/project && grep -rn "item#" src | head -20', listing(12)),
  bash(
    'npm test -- --run src/items#.test.ts 2>&1 | tail -30',
    `${code(8)}\n Test Files  1 passed (1)\n      Tests  12 passed (12)`,
  ),
  bash('npm run build -- --mode test#', code(15)),
  ...[1, 2, 4, 10].map(edit),
  { ...edit(1), name: 'Write', input: { file_path: path, content: code(40) } },
];
const FAILURES = [
  failing(
    { ...edit(4), input: { ...edit(4).input, old_string: code(4).replace('load', 'read') } },
    '<tool_use_error>String to replace not found in file.</tool_use_error>',
  ),
  failing(bash('npx tsc --noEmit -p packages/p#', ''), `Exit code 2\n${typeErrors(20)}`),
  failing(
    bash('git log --oneline -#', ''),
    'Exit code 128\nfatal: not a git repository (or any of the parent directories): .git',
  ),
  failing(
    { ...read(1), input: { file_path: '/home/dev/project/items#.ts' } },
    '<tool_use_error>File does not exist.</tool_use_error>',
  ),
  bash('npx tsc --noEmit -p packages/p# 2>&1 | head -10', typeErrors(10)),
  failing(bash('rg "item#" --type tsx src', ''), 'Exit code 2\nrg: unrecognized file type: tsx'),
  failing(
    bash('node scripts/load#.js', ''),
    `Exit code 1\n${code(20)}\nTypeError: items is not iterable\n    at load (/home/dev/project/scripts/load.js:3:9)\n\nNode.js v20.19.0`,
  ),
];

let [commands, failures, time] = [0, 0, 1_780_000_000_000];

/** Writes one session of Claude Code, and gives how many calls it has and how many failed. */
export function writeSession(file, sessionId, bytes) {
  const lines = [];
  let [size, calls, failed] = [0, 0, 0];
  function nextFailure() {
    failed++;
    return FAILURES[failures++ % FAILURES.length];
  }
  function add(type, message, more) {
    const line = JSON.stringify({
      parentUuid: `${sessionId}-${lines.length - 1}`,
      isSidechain: false,
      userType: 'external',
      cwd: '/home/dev/project',
      sessionId,
      version: '2.1.0',
      gitBranch: 'main',
      type,
      message: { role: type, ...message },
      uuid: `${sessionId}-${lines.length}`,
      timestamp: new Date((time += 2000)).toISOString(),
      ...more,
    });
    lines.push(line);
    size += Buffer.byteLength(line) + 1;
  }
  for (; size < bytes; calls++) {
    const { name, input: given, toolUseResult, ...result } = CALLS[calls % 15] ?? nextFailure();
    // No two commands are the same, so nothing is gained by remembering one.
    const input = JSON.parse(JSON.stringify(given).replaceAll('#', ++commands));
    const id = `toolu_${sessionId}_${calls}`;
    const usage = { input_tokens: 9, cache_read_input_tokens: 40_000, output_tokens: 200 };
    const reply = { id: `msg_${sessionId}_${calls}`, type: 'message', model: 'sonnet', usage };
    add('assistant', {
      ...reply,
      content: [{ type: 'text', text: 'Next, the items. '.repeat(8) }],
    });
    add('assistant', { ...reply, content: [{ type: 'tool_use', id, name, input }] });
    add(
      'user',
      { content: [{ type: 'tool_result', tool_use_id: id, ...result }] },
      { toolUseResult },
    );
  }
  appendFileSync(file, `${lines.join('\n')}\n`);
  return { calls, failed, size };
}
