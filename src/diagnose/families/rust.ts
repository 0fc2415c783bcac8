import { signs, startingWith, type Family } from '../sign';

export const rust: Family = {
  checks: startingWith(
    'rustc cargo(?:_\\+\\S+)?_(?:build|check|test|clippy|fmt|nextest|doc|bench)',
  ),
  scripts: startingWith('cargo_run'),
  passed: /^test result: ok\./,
  manifests: [[startingWith('cargo'), /^Cargo\.toml$/]],
  signs: [
    ...signs('wrong-directory', {}, /^error: could not find `Cargo\.toml`/),
    ...signs(
      'path-not-found',
      {},
      /^error: manifest path `.*` does not exist|^error: couldn't read .*\(os error 2\)/,
    ),
    ...signs(
      'script-missing',
      {},
      /^error: (?:no \w+ target named|package ID specification) `(?<name>[^`]+)`|^error: no library targets found/,
    ),
    ...signs(
      'wrong-usage',
      {},
      /^error: (?:`cargo run` could not determine which binary|.* does not (?:contain|have) (?:this|these|the) features?)/,
    ),
    ...signs(
      'program-missing',
      { rank: 'overriding' },
      /^error: (?:no such (?:sub)?command:|linker) `(?<name>[^`]+)`|^error: (?:'\S+' is not installed for the toolchain|toolchain '.*' is not installed|rustup could not choose)|^ *The system library `(?<name2>[^`]+)` required by crate/,
    ),
    ...signs(
      'check-failed',
      {},
      /^error(?:\[[\w-]+\])?: .*\n +--> |^error\[E\d+\]: |^test .* \.\.\. FAILED$|^ +FAIL \[ *\d|^Diff in \S+\.rs/,
    ),
    ...signs(
      'check-failed',
      { rank: 'summary' },
      /^error: (?:could not compile|aborting due to|test failed|linking with|failed to run custom build)|^test result: FAILED/,
    ),
    ...signs(
      'script-error',
      {},
      /^thread '.*' (?:\(\d+\) )?panicked at \S+:\n(?<line>\S)|^thread '.*' (?:\(\d+\) )?(?:panicked at|has overflowed)/,
    ),
  ],
};
