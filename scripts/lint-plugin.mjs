// The linter's rule for imports. docs/architecture.md says what each folder is for.
import { dirname, join, relative, resolve, sep } from 'node:path';

const SRC = join(import.meta.dirname, '../src');
const CORE = ['util/', 'model/', 'engine/', 'tools/', 'guard/', 'history/', 'agents/', 'session/'];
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
  'model/': ['util/', 'engine/', 'node:crypto'],
  'tools/': [
    'util/json',
    'util/text',
    'util/fields',
    'util/groups',
    'engine/',
    'ajv',
    'jsonc-parser',
  ],
  'guard/': ['util/', 'model/', 'engine/', 'tools/', 'node:crypto'],
  'wire/': [
    'util/',
    'model/',
    'tools/',
    'guard/',
    'eventsource-parser',
    'jsonc-parser',
    'lru-cache',
    'node:crypto',
    'node:util',
  ],
  'upstream/': [
    'util/',
    'model/',
    'guard/',
    'wire/',
    'node:http',
    'node:stream',
    'node:timers',
    'node:zlib',
  ],
  'doctor/': ['util/', 'model/', 'guard/', 'wire/', 'upstream/'],
  'history/': [
    'util/',
    'model/',
    'engine/',
    'agents/',
    'lru-cache',
    ...FILES,
    'node:crypto',
    'node:stream',
    'valibot',
  ],
  'agents/': [
    'util/',
    'model/',
    'engine/',
    'tools/',
    'history/',
    ...FILES,
    'node:url',
    'jsonc-parser',
    'lru-cache',
  ],
  'logs/': [
    'util/',
    'tools/',
    'model/',
    'engine/',
    'guard/',
    'history/',
    'agents/',
    'diagnose/',
    ...FILES,
    'lru-cache',
  ],
  'diagnose/': ['util/', 'model/', 'tools/', 'agents/', 'node:util', 'lru-cache', 'unbash'],
  'inspect/': [
    'diagnose/',
    'learn/',
    'util/',
    'model/',
    'tools/',
    'engine/',
    'guard/',
    'history/',
    'node:vm',
    'diff',
    'jsonc-parser',
  ],
  'redact/': ['util/', 'diagnose/', 'model/', 'engine/', 'tools/', 'history/', 'jsonc-parser'],
  'learn/': ['util/', 'model/', 'agents/', 'diagnose/', 'redact/', ...FILES],
  'report/': ['util/', 'model/', 'diagnose/', 'inspect/', 'redact/', ...FILES, 'node:crypto'],
  'session/': [
    'diagnose/edits/',
    'util/',
    'model/',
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
    '@hono/node-server',
    'jsonc-parser',
  ],
  'mcp/': [...CORE, 'node:buffer', 'node:crypto', 'node:stream', 'jsonc-parser', 'lru-cache'],
  'hosts/hook/': [...CORE, ...FILES, 'diagnose/', 'learn/', 'node:', 'jsonc-parser'],
  'hosts/cli/': [
    'report/',
    'learn/',
    ...CORE,
    'logs/',
    'diagnose/',
    'inspect/',
    'hosts/hook/',
    'gateway/',
    'upstream/',
    'doctor/',
    'wire/protocols',
    'wire/model',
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
    'doctor/',
    'ui/protocol',
    'report/',
    'learn/',
    'logs/',
    'diagnose/',
    'inspect/',
    'redact/',
    'gateway/',
    'hosts/hook/',
    'node:',
    'jsonc-parser',
    'lru-cache',
    'vscode',
  ],
  'ui/': [
    'util/quantities',
    'util/groups',
    'util/text',
    'engine/types',
    'model/call',
    'model/reason',
    '@observablehq/plot',
    'inspect/',
    'doctor/report',
    'preact',
    '@vscode/codicons',
  ],
  'index.ts': ['engine/', 'tools/'],
  'fetch.ts': ['engine/', 'model/', 'gateway/', 'history/', 'session/'],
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
