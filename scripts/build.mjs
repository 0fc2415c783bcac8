import { build } from 'esbuild';
import { rmSync, writeFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { noticesFor } from './notices.mjs';
import { runNodeBin } from './run.mjs';

const debug = process.argv.includes('--debug');
const shared = {
  bundle: true,
  minify: !debug,
  sourcemap: debug,
  logLevel: 'warning',
  metafile: true,
  // jsonc-parser's `main` is a UMD build that cannot be bundled.
  mainFields: ['module', 'main'],
};
const node = { ...shared, platform: 'node', target: 'node20', format: 'cjs' };

/** The engine and Ajv are most of the code, so the extension loads them on first use. */
const ENGINE_ENTRIES = { 'engine/check': 'checkToolCall', 'engine/schema/cache': 'compiledSchema' };
const lazyEngine = {
  name: 'lazy-engine',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const name = ENGINE_ENTRIES[relative('src', path).replaceAll(sep, '/').replace(/\.ts$/, '')];
      const contents = `let engine; export const ${name} = (...args) => (engine ??= require('./engine.cjs')).${name}(...args);`;
      return name && { contents };
    });
  },
};
const engineExports = Object.entries(ENGINE_ENTRIES).map(
  ([file, name]) => `export { ${name} } from './${file}';`,
);

/** Left alone, esbuild copies the whole editor API once for each file that imports it. */
const oneVscodeImport = {
  name: 'one-vscode-import',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'file' ? { path, namespace: 'api' } : { path, external: true },
    );
    bundler.onLoad({ filter: /./, namespace: 'api' }, () => ({
      contents: "export * from 'vscode';",
    }));
  },
};

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...node,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({
    ...node,
    entryPoints: ['src/extension/extension.ts'],
    outfile: 'dist/extension.cjs',
    external: ['./engine.cjs'],
    plugins: [lazyEngine, oneVscodeImport],
  }),
  build({
    ...node,
    stdin: { contents: engineExports.join('\n'), resolveDir: 'src' },
    outfile: 'dist/engine.cjs',
  }),
  build({ ...node, entryPoints: ['src/hook/main.ts'], outfile: 'dist/hook.cjs' }),
  build({ ...node, entryPoints: ['src/index.ts'], outfile: 'dist/index.cjs', minify: false }),
  build({
    ...shared,
    entryPoints: ['src/webview/main.tsx'],
    outdir: 'dist/webview',
    target: 'es2023',
    loader: { '.ttf': 'file' },
  }),
]);

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(results));
// One implementation serves both module systems, so they share one cache of validators.
writeFileSync('dist/index.mjs', "export { checkToolCall } from './index.cjs';\n");
runNodeBin('typescript', 'tsc', ['-p', 'tsconfig.library.json']);
writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/index.d.mts', "export * from './types/index.js';\n");
