/** A call, its result, its duration in seconds, and whether it was flagged as an error. */
export type DemoStep = readonly [
  tool: string,
  input: object,
  result: string,
  seconds?: number,
  failed?: 'failed',
];

export interface DemoTask {
  /** How often each of the demo's two models does this task, out of 100. */
  readonly weights: readonly [number, number];
  steps(file: string): readonly DemoStep[];
}

const SOURCE =
  'export function total(items) {\n\tlet sum = 0;\n\tfor (const item of items) sum += item.price;\n\treturn sum;\n}';
const run = (command: string, output: string, seconds = 1): DemoStep => [
  'Bash',
  { command },
  output,
  seconds,
];
const fail = (command: string, code: number, output: string, seconds = 1): DemoStep => [
  'Bash',
  { command },
  `Exit code ${code}\n${output}`,
  seconds,
  'failed',
];
const read = (file_path: string): DemoStep => [
  'Read',
  { file_path },
  SOURCE.split('\n')
    .map((line, at) => `${at + 1}\t${line}`)
    .join('\n'),
];
const change = (file_path: string, indent: string): object => ({
  file_path,
  old_string: `${indent}for (const item of items) sum += item.price;`,
  new_string: `${indent}for (const item of items) sum += item.price * item.count;`,
});
const edit = (file: string): DemoStep => [
  'Edit',
  change(file, '\t'),
  `The file ${file} has been updated.`,
];
const passes = run('npm test', ' Tests  48 passed (48)', 9);

/**
 * The demo's tasks use Claude Code's wording, since failures are recognised by an agent's words.
 */
export const DEMO_TASKS: readonly DemoTask[] = [
  {
    weights: [34, 30],
    steps: (file) => [['Grep', { pattern: 'total' }, file], read(file), edit(file), passes],
  },
  {
    weights: [30, 24],
    steps: (file) => [
      run('git status --short', ` M ${file}`),
      run('ls src', 'cart.ts'),
      read(file),
    ],
  },
  {
    weights: [7, 9],
    steps: () => [
      fail(
        'npm run typecheck',
        1,
        'npm error Missing script: "typecheck"\nnpm error\nnpm error To see a list of scripts, run:\nnpm error   npm run',
        2,
      ),
      run('cat package.json', '{ "scripts": { "type-check": "tsc", "test": "vitest run" } }'),
      run('npm run type-check', '', 12),
    ],
  },
  {
    weights: [0, 12],
    steps: (file) => [
      fail('rg useCart --type tsx src', 2, 'rg: unrecognized file type: tsx'),
      run("rg useCart --glob '*.tsx' src", file),
    ],
  },
  {
    weights: [4, 5],
    steps: () => [
      fail('python scripts/seed.py', 127, 'bash: line 1: python: command not found'),
      run('python3 scripts/seed.py', 'Added 40 products.', 3),
    ],
  },
  {
    weights: [2, 7],
    steps: (file) => [
      read(file),
      ['Edit', change(file, '  '), 'String to replace not found in file.', 0, 'failed'],
      read(file),
      edit(file),
    ],
  },
  {
    weights: [8, 8],
    steps: (file) => [
      run(
        'npm test 2>&1 | tail -5',
        ` FAIL  ${file.replace('.ts', '.test.ts')} > adds up the items\n Tests  1 failed | 47 passed (48)`,
        9,
      ),
      read(file),
      edit(file),
      passes,
    ],
  },
  {
    weights: [2, 3],
    steps: (file) => [
      ['Read', { file_path: file.replace('src/', '') }, 'File does not exist.', 0, 'failed'],
      read(file),
    ],
  },
  {
    weights: [1, 1],
    steps: () => [fail('npm run dev', 143, 'Command timed out after 2m 0s', 120)],
  },
];
