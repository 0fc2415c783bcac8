// The linter's rule for imports. docs/architecture.md says what each folder is for.
import { dirname, join, relative, resolve, sep } from 'node:path';

const SRC = join(import.meta.dirname, '../src');
const CORE = ['util/', 'engine/', 'tools/', 'guard/', 'history/', 'agents/', 'session/'];
const FILES = ['node:fs', 'node:os', 'node:path'];

/** All that each folder may import beside itself: paths in src/ and packages, by how they start. */
const ALLOWED = {
  'util/': [...FILES, 'node:buffer', 'node:crypto', '@exodus/bytes', 'lru-cache', 'valibot'],
  'engine/': [
    'util/json',
    'util/text',
    'util/groups',
    'util/match',
    'util/lenient',
    'ajv',
    'jsonc-parser',
    'jsonrepair',
    'lru-cache',
    're2js',
    'valibot',
  ],
  'tools/': [
    'util/json',
    'util/text',
    'util/fields',
    'util/groups',
    'engine/',
    'ajv',
    'jsonc-parser',
  ],
  'guard/': ['util/', 'engine/', 'tools/', 'node:crypto'],
  'wire/': ['util/', 'guard/', 'eventsource-parser', 'jsonc-parser', 'node:crypto'],
  'upstream/': ['util/', 'guard/', 'wire/', 'node:http', 'node:timers'],
  'history/': ['util/', 'engine/', ...FILES, 'node:crypto', 'node:stream', 'valibot'],
  'agents/': [
    'util/',
    'engine/',
    'tools/',
    'history/',
    ...FILES,
    'node:url',
    'jsonc-parser',
    'lru-cache',
  ],
  'logs/': ['util/', 'engine/', 'guard/', 'history/', 'agents/', 'lru-cache'],
  'inspect/': [
    'util/',
    'tools/',
    'engine/',
    'guard/',
    'history/',
    'node:vm',
    'diff',
    'jsonc-parser',
  ],
  'redact/': ['util/', 'engine/', 'tools/', 'history/', 'jsonc-parser'],
  'session/': [
    'util/',
    'tools/',
    'agents/',
    'engine/',
    'guard/',
    'history/',
    'node:crypto',
    'lru-cache',
    'valibot',
  ],
  'gateway/': [
    ...CORE,
    'wire/',
    'upstream/',
    'logs/requests/messages',
    'node:crypto',
    'node:events',
    'node:http',
    'node:net',
    'node:stream',
    'node:timers',
    'node:zlib',
    '@hono/node-server',
    'jsonc-parser',
  ],
  'mcp/': [...CORE, 'node:buffer', 'node:crypto', 'node:stream', 'jsonc-parser', 'lru-cache'],
  'hosts/hook/': [...CORE, ...FILES, 'node:stream'],
  'hosts/cli/': [
    ...CORE,
    'logs/',
    'inspect/',
    'hosts/hook/',
    'gateway/',
    'upstream/',
    'wire/dialects',
    'mcp/',
    'redact/',
    '../package.json',
    'cross-spawn',
    'lru-cache',
    'node:',
    'commander',
    'kleur',
    'table',
  ],
  'hosts/vscode/': [
    ...CORE,
    'wire/',
    'upstream/',
    'logs/',
    'inspect/',
    'redact/',
    'gateway/',
    'hosts/hook/',
    'node:',
    'jsonc-parser',
    'lru-cache',
    'vscode',
  ],
  'hosts/vscode/webview/': [
    'util/quantities',
    'util/text',
    'engine/types',
    'history/record',
    'inspect/',
    'upstream/doctor/report',
    'preact',
    '@vscode/codicons',
  ],
  'index.ts': ['engine/', 'tools/'],
  'fetch.ts': ['engine/', 'gateway/', 'history/', 'session/'],
};

const inSrc = (path) => relative(SRC, path).replaceAll(sep, '/');

const allowedImports = {
  create(context) {
    const file = inSrc(context.filename);
    const folder = Object.keys(ALLOWED).findLast((it) => file.startsWith(it));
    function check(node) {
      const name = node.source?.value;
      if (typeof name !== 'string') return;
      const target = name.startsWith('.') ? inSrc(resolve(dirname(context.filename), name)) : name;
      if (folder && [folder, ...ALLOWED[folder]].some((it) => `${target}/`.startsWith(it))) return;
      const message = `${folder ?? dirname(file)} may not import ${target}. See scripts/lint-plugin.mjs.`;
      context.report({ node, message });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    };
  },
};

export default { meta: { name: 'toolmend' }, rules: { 'allowed-imports': allowedImports } };
