// Keeps out of a bundle what the extension's activation, or most runs of the hook, do not need.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/**
 * Each bundle is loaded when a function or class of one of its files is first used. Those files
 * must export nothing else that the extension needs, and throw no error whose class it tests for,
 * since each bundle has classes of its own.
 */
const LAZY_BUNDLES = {
  'engine.cjs': [
    'engine/check',
    'engine/schema/cache',
    'engine/schema/sent-fields',
    'tools/check-any-tool',
    'tools/lint/lint',
    'tools/lint/manifest',
  ],
  'extension-commands.cjs': [
    'hosts/vscode/commands/add-endpoint',
    'hosts/vscode/commands/export',
    'hosts/vscode/commands/filter',
    'hosts/vscode/commands/import',
    'hosts/vscode/commands/more-commands',
    'hosts/vscode/commands/run-tool',
    'hosts/vscode/commands/share',
    'hosts/vscode/commands/test-endpoint',
    'hosts/vscode/lint/installed-tools',
  ],
  'extension-chat.cjs': ['hosts/vscode/remote-chat/remote-chat'],
  'extension-gateway.cjs': ['gateway/server', 'agents/set-up-text'],
  'extension-parts.cjs': [
    'agents/copilot-chat/results',
    'agents/identify',
    'agents/known-schemas',
    'agents/launch',
    'agents/log-locations',
    'history/decode',
    'agents/tools-called',
    'guard/control-tokens',
    'guard/text-calls/recover',
    'hosts/vscode/views/workspace-file',
    'inspect/breaks',
    'inspect/detail',
    'inspect/diff/diff',
    'inspect/edits/failed-edits',
    'inspect/filter-choices',
    'inspect/replay-tool',
    'inspect/statistics',
    'inspect/verdict-view',
    'logs/check-logged-call',
    'logs/follow/follower',
    'logs/import-calls',
    'logs/log-files',
    'logs/read-log',
    'redact/bug-report',
    'redact/export',
    'wire/chat/reader',
    'wire/chat/request',
    'wire/messages/reader',
    'wire/messages/request',
    'wire/payloads',
  ],
  'patterns.cjs': ['engine/schema/patterns'],
};

const EXPORT = /^export (?:async )?(function|class)\*? (\w+)/gm;
const fileOf = (name) => resolve('src', `${name}.ts`);

const exportsOf = (path) => [...readFileSync(path, 'utf8').matchAll(EXPORT)];

/** The source of a lazy bundle's entry point. It names each export, so that a clash fails the build. */
export function entryOf(bundle) {
  return LAZY_BUNDLES[bundle]
    .map(
      (name) =>
        `export { ${exportsOf(fileOf(name))
          .map((it) => it[2])
          .join()} } from './${name}';`,
    )
    .join('\n');
}

/** An esbuild plugin that puts stand-ins in place of these bundles' files. */
export function loadLazily(...bundles) {
  function standIns({ path }) {
    const bundle = bundles.find((it) => LAZY_BUNDLES[it].map(fileOf).includes(path));
    if (!bundle) return undefined;
    const lines = exportsOf(path).map(([, kind, name]) => {
      const call = `${kind === 'class' ? 'new ' : ''}(real ??= require('./${bundle}')).${name}(...args)`;
      return `export function ${name}(...args) { return ${call}; }`;
    });
    return { contents: ['let real;', ...lines].join('\n') };
  }
  return {
    name: 'lazy-bundles',
    setup(bundler) {
      bundler.onLoad({ filter: /\.ts$/ }, standIns);
      bundler.onResolve({ filter: /^\.\/[\w-]+\.cjs$/ }, ({ path }) =>
        path.slice(2) in LAZY_BUNDLES ? { path, external: true } : undefined,
      );
    },
  };
}
