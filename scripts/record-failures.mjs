// Runs test/failures/scenarios.mjs with the programs on the PATH, and rewrites the cases of the named families.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { SCENARIOS } from '../test/failures/scenarios.mjs';

const families = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENARIOS);
const home = realpathSync(mkdtempSync(join(tmpdir(), 'home-')));
const cwd = join(home, 'shop');
const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', DOTNET_NOLOGO: '1' };
for (const name of ['DOTNET_ROOT', 'JAVA_HOME', 'RUSTUP_HOME']) env[name] = process.env[name];
writeFileSync(join(home, '.gitconfig'), '[user]\nname = Dev\nemail = dev@example.com\n');
/** Where the programs are installed says nothing about their errors. */
const prefixes = process.env.PATH.split(delimiter)
  .map((it) => dirname(it).replace(/\/node_modules$/, ''))
  .filter((it) => !/^\/(?:usr(?:\/local)?)?$/.test(it));

/** Returns the variables that make programs speak a locale, which is compiled on first use. */
function speaking(locale) {
  const name = `${locale}.UTF-8`;
  if (!existsSync(join(home, name)))
    spawnSync('localedef', ['-i', locale, '-f', 'UTF-8', join(home, name)]);
  return { LANG: name, LOCPATH: home };
}

function run(command, locale) {
  const { status, stdout } = spawnSync('/bin/sh', ['-c', '/bin/bash -c "$0" 2>&1', command], {
    cwd,
    env: { ...env, ...(locale && speaking(locale)) },
    encoding: 'utf8',
    timeout: 120_000,
  });
  const output = prefixes.reduce((text, it) => text.replaceAll(it, '/opt/tools'), stdout);
  return {
    exitCode: status,
    output: output.replaceAll(home, '/home/dev').replace(/(?:\.\.\/)+\S*?(?=node_modules)/g, ''),
  };
}

function record([cause, command, says, { setUp, locale, ...files } = {}]) {
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  if (setUp) run(setUp);
  const { exitCode, output } = run(command, locale);
  if (Boolean(exitCode) !== Boolean(cause) || !output.includes(says ?? ''))
    console.error(`Not as the scenario says: ${command} ended with ${exitCode}:\n${output}`);
  return { command, exitCode, cause, says, output };
}

for (const family of families) {
  const lines = SCENARIOS[family].map((it) => `${JSON.stringify(record(it))}\n`);
  writeFileSync(join(import.meta.dirname, `../test/failures/${family}.jsonl`), lines.join(''));
}
rmSync(home, { recursive: true });
