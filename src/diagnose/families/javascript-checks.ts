import { signs, startingWith, type Family } from '../sign';

/** The compilers, bundlers, linters and test runners of JavaScript and TypeScript. */
export const javascriptChecks: Family = {
  checks: new RegExp(
    [
      startingWith(
        '(?:vue-)?tsc tsgo svelte-check eslint oxlint oxfmt stylelint biome prettier knip jest vitest mocha ava webpack rollup esbuild tsup node_--(?:test|check) cypress_run',
      ).source,
      /^(?:npm|pnpm|yarn|bun|turbo|nx)(?: (?:--filter|-F|-w|-C|--prefix|--cwd|workspace) \S+| -\S+| run)* (?:t|audit|tsc|vitest|jest|eslint|(?:\S+:)?(?:test|build|lint|check|type-?check|compile|e2e|verify|validate)\S*)(?= |$)/
        .source,
    ].join('|'),
  ),
  passed:
    /^ *(?:Tests:? +(?:\d+ skipped, )?\d+ passed|\d+ (?:passing|passed|pass)\b|[#ℹ] fail 0$|✓ (?:built in|Compiled successfully)|.*compiled (?:successfully|with \d+ warnings?))/,
  signs: [
    ...signs(
      'wrong-directory',
      { rank: 'overriding' },
      /^error TS(?:5057|5081|18003): |^tsc: The TypeScript Compiler - Version/,
      /^ESLint couldn't find an? (?:eslint\.config|configuration file)|^Error: Could not find a config file based on provided values/,
    ),
    ...signs(
      'wrong-usage',
      { rank: 'overriding' },
      /^error TS(?:502[345]|5042|5112|6046): /,
      /^(?:● Unrecognized CLI Parameters?:\s+)(?<line>\S)|^ *Option "(?<name>\w+)" was replaced by /,
    ),
    ...signs(
      'path-not-found',
      { rank: 'overriding' },
      /^error TS(?:5058|5083|6053|6231): /,
      /^(?:\[error\] )?No files matching the pattern /,
    ),
    // These mean that a filter matched no test file.
    ...signs(
      'path-not-found',
      { when: (_, command) => /\.(?:test|spec)\b| \S*(?:tests?|src)\/\S*/.test(command) },
      /^(?:No test files found, exiting with code 1|No tests found, exiting with code 1|Error: No tests? (?:files )?found)/,
    ),
    ...signs(
      'check-failed',
      {},
      /^(?:\S.*(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: /,
      /^ +\d+:\d+ +(?:error|✖) +\S|^\d+:\d+ +Error: |^\S+: line \d+, col \d+, Error - /,
      /^\S+:\d+:\d+ (?:lint\/\S+|parse) .*━\n\s+[×✖] |^\S+ (?:format|organizeImports) ━|^ +[×x] (?:eslint|typescript|oxc|react|unicorn)\S*\(\S+\): /,
      /^ ?FAIL +\S|^\(fail\) |^ *not ok \d+/,
      // Playwright also lists a flaky test, which passed when it was run again.
      /^ +\d+\) (?:\[\S+\] › )?\S+\.(?:spec|test)\.\w+:\d+(?:(?![^]*\n +\d+ flaky$)|(?=[^]*\n +\d+ failed$))/,
      /^Type error: |^Module not found: |^[✘X] \[ERROR\] |^\S+:\d+:\d+: ERROR: |^ *\[(?:UNRESOLVED_\w+|MISSING_EXPORT|PARSE_ERROR)\] /,
      /^(?:error during build:|Failed to compile\.|> Build error occurred)\n+(?!\.\/|>)(?<line>\S)/,
      /^ +\d+ failing\n+ +(?<line>1\) )|^✖ failing tests:\n+(?:test at .*\n)?(?<line2>\S)/,
      /^Checking formatting\.\.\.\n(?<line>\[(?:warn|error)\] )/,
    ),
    ...signs(
      'check-failed',
      { rank: 'summary' },
      /^ +● (?!Console$|Validation |Deprecation )\S.*\n\n {4}\S|^ +[×✕✘] .* \(?\d+(?:\.\d)? ?m?s\)?$/,
      /^ *(?:Tests?|Test Suites|Test Files):? +[1-9]\d* failed|^ *[1-9]\d* (?:failing|failed|fail)$|^[#ℹ] fail [1-9]|^ +Errors +[1-9]\d* errors?$/,
      /^✖ \d+ problems? \([1-9]|^ESLint found too many warnings|^Found (?:\d+ warnings? and )?[1-9]\d* errors?\b(?!.*, 0 remaining)|^svelte-check found [1-9]\d* error|^\[warn\] Code style issues found|^Format issues found in /,
      /^(?:Failed to compile|> Build (?:failed|error occurred)|[✗x] Build failed in|error during build|ERROR(?:\[\w+\])? in \S|Error occurred prerendering)|compiled with [1-9]\d* errors?\b/,
      /^(?:Jest|ERROR): .*overage .*threshold|^# npm audit report|^ NX +(?:Running|Ran) targets? .* failed$|^ ERROR +run failed: /,
    ),
  ],
};
