import { build } from 'esbuild';
import { rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { entryOf, loadLazily } from './lazy-bundles.mjs';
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
    entryPoints: ['src/hosts/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    banner: { js: '#!/usr/bin/env node' },
  }),
  build({
    ...node,
    entryPoints: ['src/hosts/vscode/extension.ts'],
    outfile: 'dist/extension.cjs',
    plugins: [
      loadLazily(
        'engine.cjs',
        'extension-parts.cjs',
        'extension-gateway.cjs',
        'extension-commands.cjs',
        'extension-chat.cjs',
      ),
      oneVscodeImport,
    ],
  }),
  build({
    ...node,
    stdin: { contents: entryOf('extension-parts.cjs'), resolveDir: 'src' },
    outfile: 'dist/extension-parts.cjs',
    plugins: [loadLazily('engine.cjs')],
  }),
  build({
    ...node,
    stdin: { contents: entryOf('engine.cjs'), resolveDir: 'src' },
    outfile: 'dist/engine.cjs',
    plugins: [loadLazily('patterns.cjs')],
  }),
  build({
    ...node,
    stdin: { contents: entryOf('patterns.cjs'), resolveDir: 'src' },
    outfile: 'dist/patterns.cjs',
  }),
  build({
    ...node,
    stdin: { contents: entryOf('extension-gateway.cjs'), resolveDir: 'src' },
    outfile: 'dist/extension-gateway.cjs',
    plugins: [loadLazily('engine.cjs', 'extension-parts.cjs')],
  }),
  build({
    ...node,
    stdin: { contents: entryOf('extension-commands.cjs'), resolveDir: 'src' },
    outfile: 'dist/extension-commands.cjs',
    plugins: [loadLazily('engine.cjs', 'extension-parts.cjs'), oneVscodeImport],
  }),
  build({
    ...node,
    stdin: { contents: entryOf('extension-chat.cjs'), resolveDir: 'src' },
    outfile: 'dist/extension-chat.cjs',
    plugins: [loadLazily('engine.cjs', 'extension-parts.cjs'), oneVscodeImport],
  }),
  build({ ...node, entryPoints: ['src/fetch.ts'], outfile: 'dist/fetch.cjs', minify: false }),
  build({
    ...node,
    entryPoints: ['src/hosts/hook/main.ts'],
    outfile: 'dist/hook.cjs',
    plugins: [loadLazily('patterns.cjs')],
  }),
  build({ ...node, entryPoints: ['src/index.ts'], outfile: 'dist/index.cjs', minify: false }),
  build({
    ...shared,
    entryPoints: ['src/ui/main.tsx'],
    outdir: 'dist/webview',
    target: 'es2023',
    loader: { '.ttf': 'file' },
  }),
]);

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(results));
// Not shipped: the tests read it to see what went into each bundle.
const sources = results
  .flatMap(({ metafile }) => Object.entries(metafile.outputs))
  .map(([file, { inputs }]) => [basename(file), Object.keys(inputs)]);
writeFileSync('dist/sources.json', JSON.stringify(Object.fromEntries(sources)));
// One implementation serves both module systems, so they share one cache of validators.
writeFileSync('dist/index.mjs', "export { checkToolCall, lintTools } from './index.cjs';\n");
writeFileSync('dist/fetch.mjs', "export { guardFetch } from './fetch.cjs';\n");
runNodeBin('typescript', 'tsc', ['-p', 'tsconfig.library.json']);
writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/index.d.mts', "export * from './types/index.js';\n");

writeFileSync('dist/fetch.d.mts', "export * from './types/fetch.js';\n");
