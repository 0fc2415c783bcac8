import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { npmArchive, root, run } from '../../scripts/run.mjs';
import { temporaryFolder } from './records';

export const inFolder =
  (cwd) =>
  (command, ...args) =>
    run(command, args, { cwd, stdio: 'pipe' });

/** A new project with the package installed, and these of the repository's packages beside it. */
export function projectWith(...packages) {
  const project = temporaryFolder();
  writeFile(join(project, 'package.json'), {});
  inFolder(project)('npm', 'install', '--no-audit', '--prefer-offline', npmArchive);
  for (const name of packages)
    symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name), 'junction');
  return project;
}
