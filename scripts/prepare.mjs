// Builds the package when it is installed from git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './run.mjs';

// For a global install, npm runs this without having fetched the tools that the build needs.
if (!existsSync(join(root, 'node_modules/esbuild'))) {
  run('npm', ['ci', '--global=false', '--prefix', root, '--include=dev', '--ignore-scripts']);
}
await import('./build.mjs');
