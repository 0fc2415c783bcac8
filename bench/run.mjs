// `npm run bench` runs every section, `npm run bench -- speed scaling` only those.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const folder = new URL('sections/', import.meta.url);
const all = readdirSync(folder).map((name) => name.replace('.mjs', ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no section "${unknown}". Choose from: ${all.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of chosen) {
  // A process each, so that no section warms up or litters another.
  const script = fileURLToPath(new URL(`${name}.mjs`, folder));
  const flags = ['--expose-gc', '--max-old-space-size=512'];
  if (spawnSync(process.execPath, [...flags, script], { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
