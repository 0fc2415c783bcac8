import { build, transform } from 'esbuild';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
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

const REQUIRED_FILES = {
  re2js: './patterns.cjs',
  'on-demand': './extension-on-demand.cjs',
  'give-hints': './hint-text.cjs',
};

/** What the source loads with `require` on first use is in a file of its own. */
const requiredFiles = {
  name: 'required-files',
  setup(bundler) {
    bundler.onResolve({ filter: /^re2js$|\/(on-demand|give-hints)$/ }, ({ path, kind }) =>
      kind === 'require-call'
        ? { path: REQUIRED_FILES[basename(path)], external: true }
        : undefined,
    );
  },
};

/** esbuild splits only ES modules at `import()`, and the editor's proxy support needs CommonJS. */
async function buildExtension() {
  const result = await build({
    ...node,
    entryPoints: {
      extension: 'src/hosts/vscode/extension.ts',
      'extension-on-demand': 'src/hosts/vscode/on-demand.ts',
    },
    outdir: 'dist',
    chunkNames: 'extension-[hash]',
    outExtension: { '.js': '.cjs' },
    format: 'esm',
    splitting: true,
    sourcemap: debug && 'inline',
    write: false,
    plugins: [requiredFiles, oneVscodeImport],
  });
  for (const { path, text } of result.outputFiles) {
    const { code } = await transform(text, {
      format: 'cjs',
      target: node.target,
      supported: { 'dynamic-import': false },
      minify: !debug,
      sourcemap: debug && 'inline',
    });
    writeFileSync(path, code);
  }
  return result;
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
const results = await Promise.all([
  build({
    ...node,
    entryPoints: ['src/hosts/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    banner: { js: '#!/usr/bin/env node' },
  }),
  buildExtension(),
  build({
    ...node,
    stdin: { contents: "export * from 're2js';", resolveDir: '.' },
    outfile: 'dist/patterns.cjs',
  }),
  build({ ...node, entryPoints: ['src/fetch.ts'], outfile: 'dist/fetch.cjs', minify: false }),
  ...Object.entries({
    hook: 'hook/main',
    hint: 'hook/hint-main',
    'hint-text': 'hook/give-hints',
    'hint-index': 'cli/index-fixes',
    'port-keeper': 'vscode/remote-chat/keeper-main',
  }).map(([name, entry]) =>
    build({
      ...node,
      entryPoints: [`src/hosts/${entry}.ts`],
      outfile: `dist/${name}.cjs`,
      plugins: [requiredFiles],
    }),
  ),
  build({ ...node, entryPoints: ['src/index.ts'], outfile: 'dist/index.cjs', minify: false }),
  build({
    ...shared,
    entryPoints: ['src/ui/main.tsx'],
    outdir: 'dist/webview',
    target: 'es2023',
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  }),
]);

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(results));
// Not shipped: the tests read it to see what loading each file brings in.
const outputs = Object.assign({}, ...results.map(({ metafile }) => metafile.outputs));
const sourcesOf = (file) => [
  ...Object.keys(outputs[file].inputs),
  ...outputs[file].imports.flatMap(({ path, kind, external }) =>
    kind === 'import-statement' && !external ? sourcesOf(path) : [],
  ),
];
const sources = Object.keys(outputs).map((file) => [basename(file), [...new Set(sourcesOf(file))]]);
writeFileSync('dist/sources.json', JSON.stringify(Object.fromEntries(sources)));
// One implementation serves both module systems, so they share one cache of validators.
writeFileSync('dist/index.mjs', "export { checkToolCall, lintTools } from './index.cjs';\n");
writeFileSync('dist/fetch.mjs', "export { guardFetch } from './fetch.cjs';\n");
runNodeBin('typescript', 'tsc', ['-p', 'tsconfig.library.json']);
writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/index.d.mts', "export * from './types/index.js';\n");

writeFileSync('dist/fetch.d.mts', "export * from './types/fetch.js';\n");
