import { signs, startingWith, type Family } from '../sign';

export const go: Family = {
  checks: startingWith('golangci-lint staticcheck gotestsum'),
  scripts: startingWith('go_run'),
  passed: /^ok {2}\t/,
  manifests: [[startingWith('go'), /^go\.mod$/]],
  signs: [
    ...signs(
      'wrong-directory',
      { rank: 'overriding' },
      /^(?:go: (?:go\.mod file not found|cannot find main module)|pattern \S+ directory prefix .* does not contain (?:main module|modules)|no Go files in )/,
    ),
    ...signs(
      'path-not-found',
      { rank: 'overriding' },
      /^(?:pattern \S+ )?l?stat (?<name>\S+): (?:no such file or directory|directory not found)/,
    ),
    ...signs(
      'program-missing',
      { rank: 'overriding', topic: 'module' },
      /^.*(?:no required module provides package|missing go\.sum entry for module providing package) (?<name>[^\s;]+)/,
    ),
    ...signs(
      'service',
      { rank: 'overriding', topic: 'unreachable' },
      /^(?:go: |\S+\.go:\d+:\d+: ).*Get "https?:.*(?:dial tcp|i\/o timeout)/,
    ),
    ...signs('check-failed', {}, /^ *--- FAIL: |^(?:vet: )?\S+\.go:\d+:\d+: \S/),
    ...signs('check-failed', { rank: 'summary' }, /^FAIL(?:\t\S|$)/),
    ...signs('script-error', {}, /^(?:panic|fatal error): .*\n(?:.*\n){0,4}goroutine \d/),
    ...signs('command-failed', {}, /^exit status [1-9]\d*$/),
  ],
};
