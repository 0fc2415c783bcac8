import { signs, startingWith, type Family } from '../sign';

/** C and C++, and the programs that run a project's tasks. */
export const c: Family = {
  checks: startingWith(
    'g?cc [gc]\\+\\+ clang\\S* cl cmake ctest ninja meson bazel make(?=(?:_-\\S+)*$)',
  ),
  scripts: startingWith('make just task'),
  passed: /^100% tests passed|^\[ {2}PASSED {2}\] |^g?make.* Error \d+ \(ignored\)$/,
  alternatives: ['cc gcc clang', 'g?make'].map(startingWith),
  manifests: [
    [startingWith('g?make'), /^[Mm]akefile$/],
    [startingWith('cmake'), /^CMakeLists\.txt$/],
  ],
  signs: [
    ...signs(
      'wrong-directory',
      { rank: 'overriding' },
      /^g?make: \*\*\* No targets specified and no makefile|^CMake Error: The source directory .* does not appear to contain|^Error: (?:could not load cache|not a CMake build directory)|^ninja: error: loading 'build\.ninja'|^error: No justfile found|^task: No Taskfile found/,
    ),
    ...signs(
      'script-missing',
      {},
      /^g?make(?:\[\d+\])?: \*\*\* No rule to make target [`'‘](?<name>[^'’]+)['’]\. /,
      /^(?:error: Justfile does not contain recipes? `|ninja: error: unknown target '|task: Task ")(?<name>[^`'"]+)/,
    ),
    ...signs(
      'program-missing',
      {},
      /^g?make(?:\[\d+\])?: (?<name>[\w.+-]+): (?:No such file or directory|[Cc]ommand not found)/,
    ),
    ...signs(
      'program-missing',
      { rank: 'overriding', topic: 'module' },
      /^ +(?:Could NOT find (?<name>\w+)|Could not find a package configuration file|No CMAKE_\w+_COMPILER could be found)|^\S*ld: (?:cannot find -l|library not found)/,
    ),
    ...signs(
      'path-not-found',
      {},
      /^(?:cc1\w*|g?cc|[gc]\+\+|clang\S*): (?:fatal )?error: (?:(?<name>\S+): No such file|no such file or directory)|^g?make: \*\*\* (?<name2>\S+): No such file|^CMake Error: The source directory .* does not exist/,
    ),
    ...signs(
      'check-failed',
      {},
      // Many other compilers give an error in this form.
      /^\S.*?\.\w+:\d+(?::\d+)?: (?:fatal )?error\b|^.*: (?:undefined reference to|multiple definition of) |^Undefined symbols for architecture|^CMake Error at |^\[ {2}FAILED {2}\] /,
    ),
    ...signs(
      'check-failed',
      { rank: 'summary' },
      /^(?:[1-9]\d* errors? generated\.|collect2: error: |The following tests FAILED|ninja: build stopped)/,
    ),
    ...signs(
      'script-error',
      {},
      /^(?:terminate called after throwing|==\d+==ERROR: \w+Sanitizer|.*: Assertion `.*' failed\.$)/,
    ),
    ...signs('command-failed', {}, /^g?make(?:\[\d+\])?: \*\*\* |^error: [Rr]ecipe `.*` failed/),
  ],
};
