import { signs, startingWith, type Family } from '../sign';

/** The commonest messages of Ruby, PHP, Perl, Elixir, Dart and Swift. */
export const otherLanguages: Family = {
  launchers: /^(?:bundle exec|xcrun) (?=\S)/,
  checks: startingWith(
    'rspec rubocop prove phpunit pest phpstan psalm xcodebuild swiftc swiftlint php_(?:-l|artisan_test)',
  ),
  scripts: startingWith(
    'ruby php perl rake rails lua Rscript elixir mix_run dart_run swift_run osascript',
  ),
  passed:
    /^\d+ (?:examples?|tests?), 0 failures|^OK \(\d+ tests?|^\*\* (?:BUILD|TEST) SUCCEEDED|^.*All tests passed!/,
  manifests: [
    [startingWith('flutter dart'), /^pubspec\.yaml$/],
    [startingWith('bundle rake'), /^Gemfile$/],
    [startingWith('composer'), /^composer\.json$/],
    [startingWith('swift'), /^Package\.swift$/],
  ],
  signs: [
    ...signs(
      'wrong-directory',
      {},
      /^(?:Could not locate Gemfile|No Rakefile found|Composer could not find a composer\.json|Error: No pubspec\.yaml file found|Expected to find project root|error: Could not find Package\.swift|\*\* \(Mix\) Could not find a Mix\.Project)|^xcodebuild: error: The directory .* does not contain an Xcode project/,
    ),
    ...signs(
      'script-missing',
      {},
      /^(?:Don't know how to build task '|\*\* \(Mix\) The task "| *(?:ERROR +)?Command "(?=[^"]+" is not defined))(?<name>[^'"]+)/,
    ),
    ...signs(
      'path-not-found',
      {},
      /^Could not open input file: (?<name>\S+)|^ruby: No such file or directory -- /,
    ),
    ...signs(
      'program-missing',
      { topic: 'module' },
      /^.*cannot load such file -- (?<name>\S+)|^bundler: command not found: (?<name2>\S+)|^(?:\S+:in \S+: )?Could not find .* in (?:locally installed gems|any of the sources)|^Can't locate \S+\.pm in @INC/,
    ),
    ...signs(
      'check-failed',
      {},
      /^rspec \.\/\S+:\d+ # |^\S+\.rb:\d+:\d+: [CWEF]: |^ *error [•-] .*\.dart:\d+|^\S+\.dart:\d+:\d+: Error: |^ +FAILED +Tests\\|^== Compilation error in file/,
    ),
    ...signs(
      'check-failed',
      { rank: 'summary' },
      /^.*\b\d+ (?:examples?|tests?|assertions), (?:[1-9]\d* failures?|0 failures, [1-9]\d* errors?)\b|^(?:FAILURES|ERRORS)!$|^ \[ERROR\] Found \d+ errors?|^\*\* (?:BUILD|TEST) FAILED|^.*Some tests failed\.$|^Result: FAIL$/,
    ),
    ...signs(
      'script-error',
      {},
      /^(?:\S+\.rb|-e):\d+:in .*\([\w:]+\)$|^(?:PHP )?(?:Fatal|Parse) error: |^\*\* \([\w.]+Error\) |^\d+:\d+: (?:execution|syntax) error: /,
    ),
  ],
};
