import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function writeFile(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
}

/** The folders of an editor that shares nothing with the user's own. */
export function createProfile(root) {
  const [workspace, userData, extensions, toolmendHome] = [
    'project',
    'data',
    'extensions',
    'toolmend',
  ].map((name) => join(root, name));
  for (const folder of [workspace, extensions]) mkdirSync(folder, { recursive: true });
  const flags = ['--user-data-dir', userData, '--extensions-dir', extensions];
  return { workspace, userData, extensions, toolmendHome, flags };
}

/** Adds a one-file extension that starts with the editor. */
export function addExtension(profile, name, script, fields = {}) {
  const folder = join(profile.extensions, `local.${name}-1.0.0`);
  writeFile(join(folder, 'package.json'), {
    name,
    publisher: 'local',
    version: '1.0.0',
    engines: { vscode: '^1.104.0' },
    main: 'main.cjs',
    activationEvents: ['onStartupFinished'],
    ...fields,
  });
  copyFileSync(script, join(folder, 'main.cjs'));
}
