import { signs, startingWith, type Family } from '../sign';

/** Java and Kotlin, with Maven and Gradle. */
export const java: Family = {
  checks: startingWith('javac kotlinc mvnw? gradlew? sbt ant'),
  scripts: startingWith('java'),
  passed: /^(?:\[INFO\] )?BUILD SUCCESS/,
  alternatives: ['mvnw?', 'gradlew?'].map(startingWith),
  manifests: [
    [startingWith('mvnw?'), /^pom\.xml$/],
    [startingWith('gradlew?'), /^settings\.gradle(?:\.kts)?$/],
  ],
  signs: [
    ...signs(
      'wrong-directory',
      { rank: 'overriding' },
      /^\[ERROR\] The goal you specified requires a project|^Directory '.*' does not contain a Gradle build/,
    ),
    ...signs(
      'script-missing',
      { rank: 'overriding' },
      /^(?:Task|Cannot locate tasks that match|\[ERROR\] (?:Unknown lifecycle phase|No plugin found for prefix)) ['"](?<name>[^'"]+)['"](?: not found| is ambiguous| as |\.| in )/,
    ),
    ...signs(
      'wrong-usage',
      { rank: 'overriding' },
      /^\[ERROR\] (?:\[ERROR\] )?Could not find the selected project in the reactor|^(?:> )?Unknown command-line option '(?<name>[^']+)'/,
    ),
    ...signs(
      'program-missing',
      { rank: 'overriding' },
      /^(?:ERROR: |Error: |The )?JAVA_HOME (?:is not set|is set to an invalid|(?:environment variable )?is not defined)|^.*(?:Unable to locate a Java Runtime|SDK location not found|Cannot find a Java installation)/,
    ),
    ...signs(
      'service',
      { rank: 'overriding', topic: 'unreachable' },
      /^\[(?:ERROR|FATAL)\] .*Could not transfer artifact|^ +> Could not (?:GET|HEAD) 'http/,
    ),
    ...signs(
      'program-missing',
      { rank: 'overriding', topic: 'module' },
      /^\[ERROR\] .*(?:Could not resolve dependencies|or one of its dependencies could not be resolved)/,
    ),
    ...signs(
      'path-not-found',
      {},
      /^(?:error|javac): file not found: (?<name>\S+)|^Error: (?:Unable to access jarfile|Could not find or load main class) (?<name2>\S+)/,
    ),
    ...signs(
      'check-failed',
      {},
      /^ *\S+\.java:\d+: (?:error|错误): |^\[ERROR\] \S+\.(?:java|kt|scala):\[?\d|^e: \S+\.kts?:|^\[error\] (?:-- |\S+\.scala:\d)/,
      /^\[ERROR\] .* <<< (?:FAILURE|ERROR)!|^\S+ > .* FAILED$/,
    ),
    ...signs(
      'check-failed',
      { rank: 'summary' },
      /^\[ERROR\] (?:COMPILATION ERROR|Tests run: |Failures: |.*(?:Compilation failure|There (?:are|were) test failures|Checkstyle violation))|^\d+ tests? completed, \d+ failed|^Execution failed for task '\S*:(?:compile|test|lint|check|ktlint|spotless|detekt)/,
    ),
    ...signs('script-error', {}, /^Exception in thread "[^"]*" |^APPLICATION FAILED TO START/),
    ...signs(
      'service',
      { rank: 'vague', topic: 'unreachable' },
      /java\.net\.(?:Connect|UnknownHost|SocketTimeout)Exception/,
    ),
    ...signs(
      'path-not-found',
      { rank: 'vague' },
      /java\.(?:io\.FileNotFound|nio\.file\.NoSuchFile)Exception/,
    ),
    ...signs(
      'program-missing',
      { rank: 'vague', topic: 'module' },
      /java\.lang\.NoClassDefFoundError/,
    ),
    ...signs(
      'command-failed',
      {},
      /^\* What went wrong:\n(?<line>\S)|^\[ERROR\] Failed to execute goal|^BUILD FAILED/,
    ),
  ],
};
