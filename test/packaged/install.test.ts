import { cpSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { nodeBin, root, run, vsixFile } from '../../scripts/run.mjs';
import { temporaryFolder } from '../support/records';

const inFolder =
  (cwd) =>
  (command, ...args) =>
    run(command, args, { cwd, stdio: 'pipe' });

/** A repository of the files as they are now, committed or not. */
function repository() {
  const folder = temporaryFolder();
  const files = inFolder(root)(
    'git',
    'ls-files',
    '--cached',
    '--others',
    '--exclude-standard',
  ).split('\n');
  for (const file of files.filter((it) => existsSync(join(root, it))))
    cpSync(join(root, file), join(folder, file));
  const git = (...args) =>
    inFolder(folder)(
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
      ...args,
    );
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']]) git(...args);
  return `git+file://${folder}`;
}

function archive() {
  const folder = temporaryFolder();
  return join(
    folder,
    inFolder(root)('npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', folder)
      .split('\n')
      .at(-1),
  );
}

const USE = `const verdict = checkToolCall({ name: 't', inputSchema: { properties: { n: { type: 'integer' } } } }, '{"n":"5",}');
console.log(verdict.outcome === 'repaired' && verdict.input.n);`;

test.each([
  ['npm pack', archive],
  ['a git URL', repository],
])('installed from %s, the library, its types and the command work', (_, source) => {
  const project = temporaryFolder();
  const inProject = inFolder(project);
  const imported = `import { checkToolCall } from 'toolmend';\n${USE}`;
  const typed = `${imported}\n// @ts-expect-error A refusal has no input.\nverdict.input;`;
  const files = {
    'package.json': {},
    'use.mjs': imported,
    'use.cjs': `const { checkToolCall } = require('toolmend');\n${USE}`,
    'use.mts': typed,
    'use.cts': typed,
    'schema.json': { required: [] },
    'call.json': '{},',
  };
  for (const [name, content] of Object.entries(files)) writeFile(join(project, name), content);
  inProject('npm', 'install', '--no-audit', '--prefer-offline', source());

  expect(['use.mjs', 'use.cjs'].map((file) => inProject(process.execPath, file))).toEqual([
    '5',
    '5',
  ]);
  expect(
    inProject(
      process.execPath,
      nodeBin('typescript', 'tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'node16',
      'use.mts',
      'use.cts',
    ),
  ).toBe('');
  expect(
    inProject('node_modules/.bin/toolmend', 'check', '--schema', 'schema.json', 'call.json'),
  ).toMatch(/^repaired/);
  for (const file of ['hook.cjs', 'types/extension/api-types.d.ts', 'THIRD-PARTY-NOTICES.txt']) {
    expect(existsSync(join(project, 'node_modules/toolmend/dist', file))).toBe(true);
  }
  expect(existsSync(join(project, 'node_modules/toolmend/src'))).toBe(false);
});

test('the VSIX is under 1 MB, and holds only what runs', () => {
  expect(statSync(vsixFile).size).toBeLessThan(1_000_000);
  const files = inFolder(root)(
    process.execPath,
    nodeBin('@vscode/vsce', 'vsce'),
    'ls',
    '--no-dependencies',
  ).split('\n');
  expect(files).toEqual(expect.arrayContaining(['dist/THIRD-PARTY-NOTICES.txt', 'media/icon.png']));
  expect(
    files.filter(
      (file) =>
        !/^(?:dist\/(?:extension|engine|hook|webview|THIRD)|media\/|README|LICENSE|package\.json)/.test(
          file,
        ),
    ),
  ).toEqual([]);
});
