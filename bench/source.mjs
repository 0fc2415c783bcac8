import { build } from 'esbuild';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { scratchFolder } from './measure.mjs';
import { root } from '../scripts/run.mjs';

/** Everything that these modules of src/ export, which the library does not. */
export async function loadSource(...modules) {
  const outfile = join(scratchFolder(), 'source.cjs');
  const contents = modules.map((name) => `export * from './${name}';`).join('\n');
  const stdin = { contents, resolveDir: join(root, 'src') };
  await build({ stdin, outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  return createRequire(import.meta.url)(outfile);
}
