// Builds the package when it is installed from git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { main, root, run } from './run.mjs';

await main(async () => {
  // For a global install, npm runs this without having fetched the tools that the build needs.
  if (!existsSync(join(root, 'node_modules/esbuild'))) {
    if (process.env.npm_config_global && !process.env.npm_config_install_links) {
      // It would leave a link to its temporary clone, and report success.
      throw new Error('To install Toolmend globally from git, add --install-links to the command.');
    }
    run('npm', ['ci', '--global=false', '--prefix', root, '--include=dev', '--ignore-scripts']);
  }
  await import('./build.mjs');
});
