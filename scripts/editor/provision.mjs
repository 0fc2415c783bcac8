// Gets a real VS Code with Copilot Chat (code-server), the Node that it needs, and a browser.
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { root, run, runNodeBin, succeeds } from '../run.mjs';
import { writeFile } from './profile.mjs';

const CODE_SERVER = 'code-server@4.151.0';
const PLATFORM = `${process.platform}-${process.arch}`;
/** Its own dependencies that are not in every registry, and the releases that take their place. */
const SUBSTITUTES = {
  '@microsoft/copilot-sdk': undefined,
  [`@microsoft/copilot-sdk-${PLATFORM}`]: `npm:@github/copilot-sdk-${PLATFORM}@1.0.34`,
  '@vscode/diff': '0.0.2-154',
  '@vscode/proxy-agent': '0.46.0',
};
const COPILOT_CLI = `@github/copilot-${PLATFORM}@1.0.102`;
const AGENTS = [
  '@anthropic-ai/claude-code@2.1.358',
  '@openai/codex@0.177.3',
  `opencode-${PLATFORM}@1.19.5`,
  '@qwen-code/qwen-code@0.24.4',
];
/** The first is the quickest. */
const BROWSERS = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];

export const cache =
  process.env.TOOLMEND_EDITOR_CACHE ?? join(homedir(), '.cache', 'toolmend-editor');

/** The result of the first way that gives one. */
function firstOf(ways, advice) {
  for (const way of ways) {
    try {
      const found = way();
      if (found) return found;
    } catch (error) {
      console.error(error.message);
    }
  }
  throw new Error(advice);
}

function unpack(spec, folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const archive = run('npm', ['pack', '--silent', spec], { cwd: cache, stdio: 'pipe' });
  run('tar', ['xzf', archive, '-C', folder, '--strip-components=1'], { cwd: cache });
  rmSync(join(cache, archive));
}

function provideNode() {
  if (process.versions.node.startsWith('24.')) return process.execPath;
  const folder = join(cache, 'node');
  const node = join(folder, 'bin', 'node');
  const installed = () => succeeds(node, ['--version']) && node;
  const fromCondaForge = () => {
    if (!succeeds('micromamba', ['--version'])) return false;
    rmSync(folder, { recursive: true, force: true });
    run('micromamba', ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', 'nodejs=24']);
    return installed();
  };
  const fromNpm = () => {
    unpack(`node-${PLATFORM.replace('darwin-arm64', 'bin-$&')}@24`, folder);
    return installed();
  };
  return firstOf(
    [installed, fromCondaForge, fromNpm],
    'The editor needs Node 24, which could not be fetched. Install it and run this again with it.',
  );
}

/** code-server lets every extension use every proposed API, which hides errors that users meet. */
function restoreProposedApiCheck(folder) {
  const file = join(folder, 'lib/vscode/out/vs/workbench/api/node/extensionHostProcess.js');
  const alwaysTrue =
    /function (\w+)\((\w),(\w)\)\{return!0\}(?=function \w+\(\w,\w\)\{if\(!\1\(\w,\w\)\)throw new Error\(`Extension)/;
  const source = readFileSync(file, 'utf8');
  if (!alwaysTrue.test(source)) throw new Error('The proposed-API check was not found.');
  const stock = 'function $1($2,$3){return!!$2.enabledApiProposals?.includes($3)}';
  writeFileSync(file, source.replace(alwaysTrue, stock));
}

function substituteDependencies(vscode) {
  const file = join(vscode, 'package.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  Object.assign(manifest.dependencies, SUBSTITUTES);
  writeFile(file, manifest);
}

function addCopilotSdk(vscode) {
  const folder = join(vscode, 'node_modules/@microsoft/copilot-sdk');
  const adapter = readFileSync(join(root, 'scripts/editor/copilot-sdk.mjs'), 'utf8');
  writeFile(join(folder, 'index.js'), adapter.replaceAll('linux-x64', PLATFORM));
  writeFile(join(folder, 'package.json'), { type: 'module', exports: './index.js' });
}

/** The Copilot harness keeps its chats in SQLite, and offers no model without it. */
function compileSqlite(vscode, node, env) {
  const prefix = dirname(dirname(node));
  const flags = {
    npm_config_nodedir: prefix,
    JOBS: 'max',
    CFLAGS: '-O0',
    // conda-forge's Node has uv.h beside its own headers.
    CXXFLAGS: `-O0 -I${join(prefix, 'include')}`,
  };
  run('npm', ['rebuild', '--silent', '@vscode/sqlite3'], {
    cwd: vscode,
    env: { ...env, ...flags },
  });
}

/** The command that starts code-server. About two minutes the first time. */
export function provideEditor() {
  if (process.platform === 'win32') {
    throw new Error('code-server does not run on Windows. Run this inside WSL.');
  }
  mkdirSync(cache, { recursive: true });
  const node = provideNode();
  const folder = join(cache, CODE_SERVER);
  const ready = join(folder, '.ready');
  const install = () => {
    console.log(`Installing ${CODE_SERVER} into ${cache} …`);
    unpack(CODE_SERVER, folder);
    const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
    const vscode = join(folder, 'lib/vscode');
    substituteDependencies(vscode);
    // Without their scripts the other native modules stay unbuilt, which costs only the terminal.
    const args = ['--silent', '--omit=dev', '--ignore-scripts', '--no-audit', '--legacy-peer-deps'];
    for (const cwd of [folder, vscode, join(vscode, 'extensions')])
      run('npm', ['install', ...args], { cwd, env });
    addCopilotSdk(vscode);
    compileSqlite(vscode, node, env);
    restoreProposedApiCheck(folder);
    writeFileSync(ready, '');
    return true;
  };
  firstOf(
    [() => existsSync(ready), install],
    `${CODE_SERVER} could not be installed. It needs tar, make, Python, a C++ compiler and access to the npm registry.`,
  );
  copyFileSync(
    join(root, 'scripts/editor/file-logger.cjs'),
    join(folder, 'lib/vscode/node_modules/@vscode/spdlog/index.js'),
  );
  return [node, join(folder, 'out/node/entry.js')];
}

/** The Copilot runtime's command line, which the hook is tested with. */
export function provideCopilotCli() {
  const folder = join(cache, COPILOT_CLI.replace('@github/', ''));
  const installed = () => existsSync(join(folder, '.ready')) && join(folder, 'copilot');
  const install = () => {
    unpack(COPILOT_CLI, folder);
    writeFileSync(join(folder, '.ready'), '');
    return installed();
  };
  return firstOf(
    [installed, install],
    `${COPILOT_CLI} could not be fetched from the npm registry.`,
  );
}

/** The agents that the gateway is tested with, by their commands, and the Node that they need. */
export function provideAgents() {
  const folder = join(cache, 'agents');
  const ready = join(folder, '.ready');
  if (!existsSync(ready) || readFileSync(ready, 'utf8') !== AGENTS.join()) {
    mkdirSync(folder, { recursive: true });
    // Each comes ready-made in its maker's package for the platform.
    run('npm', [
      'install',
      '--silent',
      '--ignore-scripts',
      '--no-audit',
      '--prefix',
      folder,
      ...AGENTS,
    ]);
    writeFileSync(ready, AGENTS.join());
  }
  const installed = (path) => join(folder, 'node_modules', path);
  return {
    node: provideNode(),
    claude: installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`),
    codex: installed('.bin/codex'),
    opencode: installed(`opencode-${PLATFORM}/bin/opencode`),
    qwen: installed('.bin/qwen'),
    copilot: provideCopilotCli(),
  };
}

export function provideChromium() {
  const folders = process.env.PATH.split(delimiter);
  const installed = () =>
    [
      process.env.CHROMIUM,
      ...BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))),
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      chromium.executablePath(),
    ].find((file) => file && existsSync(file));
  const fromDebian = () => {
    if (process.getuid?.() !== 0 || !succeeds('apt-get', ['--version'])) return false;
    run('apt-get', ['update', '-qq']);
    run('apt-get', [
      'install',
      '-y',
      '-qq',
      '--no-install-recommends',
      'chromium-headless-shell',
      'fonts-liberation',
      'fonts-dejavu-core',
    ]);
    return installed();
  };
  const fromPlaywright = () => {
    runNodeBin('playwright-core', 'playwright-core', ['install', 'chromium']);
    return installed();
  };
  return firstOf(
    [installed, fromDebian, fromPlaywright],
    'The editor tests need Chromium or Chrome. Install one, or set CHROMIUM to its executable.',
  );
}
