import { execFile } from 'node:child_process';
import { cpSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { nodeBin, npmArchive, root, vsixFile } from '../../scripts/run.mjs';
import { inFolder, projectWith } from '../support/install';
import { temporaryFolder } from '../support/records';
import { startUpstream } from '../support/upstream.mjs';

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

const USE = `const verdict = checkToolCall({ name: 't', inputSchema: { properties: { n: { type: 'integer' } } } }, '{"n":"5",}');
console.log(verdict.outcome === 'repaired' && verdict.input.n);`;

test.each([
  ['npm pack', () => npmArchive],
  ['a git URL', repository],
])('installed from %s, the library, its types and the command work', (_, source) => {
  const project = temporaryFolder();
  const inProject = inFolder(project);
  const imported = `import { checkToolCall } from 'toolmend';\n${USE}`;
  const fetching = `import { guardFetch } from 'toolmend/fetch';
const all: (typeof fetch)[] = [guardFetch, guardFetch({ maxRetries: 1 })];`;
  const forms = `import { lintTools, type Finding } from 'toolmend';
const findings: Finding[] = lintTools([{ name: 't' }], { targets: ['gemini'] });
checkToolCall({ type: 'function', function: { name: 't', parameters: {} } });
checkToolCall({ name: 't', input_schema: {} });
checkToolCall({ toolSpec: { name: 't', inputSchema: { json: {} } } });`;
  const typed = `${forms}\n${fetching}\n${imported}\n// @ts-expect-error A refusal has no input.\nverdict.input;`;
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
  for (const file of [
    'hook.cjs',
    'patterns.cjs',
    'types/hosts/vscode/api-types.d.ts',
    'THIRD-PARTY-NOTICES.txt',
  ]) {
    expect(existsSync(join(project, 'node_modules/toolmend/dist', file))).toBe(true);
  }
  expect(existsSync(join(project, 'node_modules/toolmend/src'))).toBe(false);
});

test('installed, guardFetch repairs the calls of three SDKs, and records only when asked to', async () => {
  const project = projectWith('openai', '@anthropic-ai', 'ai', '@ai-sdk');
  cpSync(join(import.meta.dirname, 'sdk-program.mjs'), join(project, 'program.mjs'));
  const broken = { calls: [['find', '{"tags":"a"}']] };
  const upstream = await startUpstream(...Array.from({ length: 8 }, () => broken));
  onTestFinished(upstream.close);
  const home = join(project, 'home');
  for (const flags of [[], ['--record']]) {
    const options = { cwd: project, env: { TOOLMEND_HOME: home } };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['program.mjs', upstream.url, ...flags],
      options,
    );
    expect(JSON.parse(stdout)).toEqual(Array.from({ length: 4 }, () => ({ tags: ['a'] })));
    expect(existsSync(home)).toBe(flags.length > 0);
  }
});

test('the VSIX is under 1.5 MB, and holds only what runs and the manual', () => {
  expect(statSync(vsixFile).size).toBeLessThan(1_500_000);
  const files = inFolder(root)(
    process.execPath,
    nodeBin('@vscode/vsce', 'vsce'),
    'ls',
    '--no-dependencies',
    '--readme-path=media/extension-page.md',
  ).split('\n');
  expect(files).toEqual(expect.arrayContaining(['dist/THIRD-PARTY-NOTICES.txt', 'media/icon.png']));
  expect(
    files.filter(
      (file) =>
        !/^(?:dist\/(?:extension|hint|hook|patterns|port-keeper|webview|THIRD)|media\/|docs\/|LICENSE|package\.json)/.test(
          file,
        ),
    ),
  ).toEqual([]);
});
