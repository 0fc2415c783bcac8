import { signs, startingWith, type Family } from '../sign';

const NPM = String.raw`^npm (?:error|ERR!) `;
const npm = (rest: RegExp): RegExp => new RegExp(`${NPM}(?:${rest.source})`);
const MISSING_MODULE =
  /^(?:Error(?: \[ERR_MODULE_NOT_FOUND\])?|error): (?:Cannot find (?:module|package)|Module not found) ['"](?<name>[^'"]+)['"]/;

/** Node, Bun and Deno, and their package managers. */
export const javascript: Family = {
  launchers:
    /^(?:npx|bunx|pnpx|(?:npm|pnpm|yarn|bun) (?:exec|dlx|x)|cross-env(?: \w+=\S*)*)(?: -p \S+| -\S+)* (?=\S)/,
  readers: startingWith('(?:npm|pnpm|yarn)_(?:ls|list|view|info|why|outdated)'),
  speakers: startingWith('npm pnpm yarn'),
  probes: startingWith('(?:npm|pnpm)_(?:ls|list|why|outdated)'),
  scripts: startingWith(
    'node tsx ts-node deno_run bun_(?:run_)?\\S+\\.[cm]?[jt]sx? bun_-e (?:npm|pnpm|yarn|bun)_(?:start|run|dev)',
  ),
  alternatives: ['npm pnpm yarn bun', 'node nodejs tsx ts-node bun deno'].map(startingWith),
  tasks: [
    /^(?:(?:vue-)?tsc|tsgo|(?:type|ts)[:-]?check|check(?:[:-]types?)?|types)$/,
    /^(?:lint|eslint|biome|oxlint)$/,
    /^(?:test|test:unit|jest|vitest|mocha)$/,
    /^(?:format|fmt|prettier)$/,
    /^(?:dev|start|serve)$/,
    /^(?:build|compile)$/,
  ],
  manifests: [
    [startingWith('npm pnpm yarn bun'), /^package\.json$/],
    [startingWith('(?:vue-)?tsc'), /^tsconfig\.json$/],
  ],
  signs: [
    ...signs(
      'wrong-directory',
      {},
      npm(/enoent .*ENOENT.*package\.json'|The `npm ci` command can only install with an existing/),
      /^\W*ERR_PNPM_NO_(?:IMPORTER_MANIFEST_FOUND|PKG_MANIFEST)|^\W*ERR_PNPM_RECURSIVE_EXEC_NO_PACKAGE/,
      /^(?:error|Usage Error):? (?:Couldn't find a package\.json|No project found in|Bun could not find a package\.json|No package\.json was found)/,
      /^.*(?:Could not find Prisma Schema|Couldn't find (?:any|a) `pages`|Could not find (?:turbo\.json|Nx modules)|not available when running the Angular CLI outside a workspace)/,
    ),
    ...signs(
      'script-missing',
      {},
      npm(/[Mm]issing script: "?(?<name>[^"\n]+)/),
      /^\W*ERR_PNPM_(?:RECURSIVE_RUN_)?NO_SCRIPT\W+(?:Missing script: |None of the (?:selected )?packages has a ")(?<name>[^"\s]+)/,
      /^(?:\W*ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\W+Command|error Command|error: Script not found|Usage Error: Couldn't find a script named|error: missing script) "(?<name>[^"]+)"/,
      /^Error: no (?<name>test) specified$/,
      /^.*(?:Could not find task `(?<name>[^`]+)`|Cannot find configuration for task |Missing tasks in project)|^(?:error: )?Task not found: /,
    ),
    ...signs(
      'wrong-usage',
      {},
      npm(/No workspaces found|code EUSAGE(?!\n.*\n.*npm ci)|code EUNSUPPORTEDPROTOCOL/),
      /^\W*ERR_PNPM_ADDING_TO_ROOT|^\W*ERROR\W+Unknown options?: '(?<name>[^']+)'|^CACError: /,
    ),
    ...signs(
      'path-not-found',
      {
        when: (name) =>
          /^(?:[./]|[A-Z]:|file:)(?!.*node_modules)|\.[cm]?[jt]sx?$/.test(name) &&
          !name.startsWith('@/'),
      },
      MISSING_MODULE,
    ),
    ...signs(
      'path-not-found',
      {},
      /^Could not find '(?<name>[^']+)'$|^Invalid project directory provided, no such directory/,
    ),
    ...signs('program-missing', { topic: 'module' }, MISSING_MODULE),
    ...signs(
      'program-missing',
      {},
      npm(/could not determine executable to run|npx canceled due to missing packages/),
      /^ *This is not the (?<name>tsc) command you are looking for/,
      /^(?:Error: )?spawn(?:Sync)? (?<name>[\w.-]+) ENOENT/,
    ),
    ...signs(
      'program-missing',
      { rank: 'overriding' },
      /^.*browserType\.launch\w*: (?:Executable doesn't exist|Chromium distribution .* is not found)|^.*Error: Could not find Chrome|^ *MISSING DEPENDENCY +Cannot find dependency '(?<name>[^']+)'/,
    ),
    ...signs('permission', {}, npm(/.*\bE(?:ACCES|PERM): /)),
    ...signs(
      'service',
      { topic: 'unreachable' },
      npm(/(?:network |FetchError: )?request to \S+ failed/),
      /^TypeError: fetch failed$|^\W*ERR_PNPM_META_FETCH_FAIL/,
    ),
    ...signs('service', { topic: 'login' }, npm(/code E(?:NEEDAUTH|401|403|OTP)$/)),
    ...signs(
      'program-missing',
      { topic: 'module' },
      npm(/404 +(?:Not Found|'.*' is not in this registry)|notarget No matching version/),
      /^\W*ERR_PNPM_(?:FETCH_404|NO_MATCHING_VERSION)/,
    ),
    ...signs(
      'script-error',
      {},
      // Node and Bun print a caret under the source line before an uncaught error.
      /^ *\^+ *\n+(?<line>(?:Uncaught )?[\w$.]*(?:Error|Exception|error)(?: \[\w+\])?(?::|$))/,
      /^(?<line>[\w$.]*(?:Error|Exception)\b).*\n(?:.*\n)*?(?:Node\.js|Bun) v\d/,
      /^error: Uncaught /,
    ),
    ...signs(
      'script-error',
      { rank: 'vague' },
      /^.{0,60}?\b(?:Type|Reference|Syntax|Range)Error: |^\w*Error: .*\n +at /,
    ),
    ...signs(
      'command-failed',
      {},
      npm(/(?!code |syscall|path|errno|A complete log)\S/),
      /^\W*(?:ELIFECYCLE|ERR_PNPM_\w+)\b|^error Command failed with exit code|^error: script ".*" exited with code/,
    ),
  ],
};
