import { signs, startingWith, type Family } from '../sign';

/** Whether a name looks like a path rather than a branch, which git's errors do not distinguish. */
const isPath = (name: string): boolean =>
  /\.[a-z]\w{0,5}$|\/$|^(?:\.\/|\/|src\/)/i.test(name) && !name.includes('..');
const PATH_OR_REVISION = [
  /^fatal: ambiguous argument '(?<name>[^']*)': unknown revision or path/,
  /^error: pathspec '(?<name>[^']*)' did not match any file/,
];

/** git, and GitHub's `gh`. */
export const git: Family = {
  // Commands that run hooks, and `bisect`, are not readers because they start other programs.
  readers: /^(?:git(?!.* (?:commit|push|merge|rebase|bisect)(?= |$))|gh|glab)(?= |$)/,
  speakers: startingWith('git gh glab'),
  probes:
    /^git (?:-C \S+ )?(?:grep|check-ignore|config|show-ref|merge-base|diff\S* .*--(?:quiet|exit-code|no-index)|rev-parse .*(?:-q|--quiet)|cat-file -e)\b/,
  checks: /^gh (?:pr checks|run watch)\b/,
  manifests: [[startingWith('git gh'), /^\.git$/]],
  signs: [
    ...signs(
      'wrong-directory',
      { topic: 'repository' },
      /^(?:failed to run git: )?(?:fatal|warning): [Nn]ot a git repository|^Not a git repository|^usage: git diff --no-index/,
      /^fatal: (?:this operation must be run in a work tree|.* is outside repository)/,
    ),
    ...signs('path-not-found', { when: isPath }, ...PATH_OR_REVISION),
    ...signs(
      'path-not-found',
      {},
      /^fatal: (?:pathspec '(?<name>.*)' did not match|cannot change to '|[Pp]ath '.*' (?:does not exist|exists.*, but not)|bad source|no such path|.*: no such path in the working tree|.* failed: No such file)|^error: (?:Could not access|can't open patch) '/,
    ),
    ...signs(
      'already-exists',
      {},
      /^fatal: (?:destination (?:path '.*' already )?exists|'.*' already exists$)/,
    ),
    ...signs(
      'service',
      { topic: 'login' },
      /^\S+: Permission denied \(publickey|^Host key verification failed|^(?:fatal|remote): (?:could not read (?:Username|Password)|Authentication failed|Invalid username|Permission to .* denied|Repository not found|HTTP Basic: )|^ERROR: (?:Repository not found|Permission to )/,
      /^.*(?:please run: +gh auth login|You are not logged in(?:to| to) any)|^error: your authentication token is missing required scopes|^GraphQL: (?:Resource not accessible|Your token has not)/,
    ),
    ...signs(
      'service',
      { topic: 'unreachable' },
      /^fatal: unable to access '(?!.*returned error)|^error connecting to \S+$|^(?:error: RPC failed|fatal: the remote end hung up)/,
    ),
    ...signs('service', { topic: 'no-such-url' }, /^GraphQL: Could not resolve to an? /),
    ...signs('service', { rank: 'vague' }, /^GraphQL: /),
    ...signs(
      'permission',
      {},
      /^fatal: detected dubious ownership|^error: insufficient permission for adding an object|^(?:fatal|error): .*: (?:Permission denied|Operation not permitted|Read-only file system)$/,
    ),
    ...signs(
      'wrong-usage',
      {},
      /^git: '(?<name>[^']+)' is not a git command|^error: switch `.*' requires a value|^fatal: (?:options? .* (?:cannot be used together|must come before)|bad flag |invalid --pretty format)/,
      /^Unknown JSON field: "(?<name>[^"]+)"|^must provide `--|^Specify one or more comma-separated fields/,
    ),
    ...signs(
      'git-state',
      {},
      ...PATH_OR_REVISION,
      /^CONFLICT \(|^ ! \[(?:remote )?rejected\]|^Automatic merge failed/,
      /^(?:fatal|error): (?:Your local changes|The following untracked|[Cc]annot (?:rebase|pull|delete branch|lock ref|switch branch)|could not apply|failed to push|src refspec|[Tt]he branch '|branch '.*' not found|remote \S+ already exists|No such remote|you need to resolve|\w+ is not possible because|You have not concluded|Unable to create '.*\.lock'|.*patch (?:does not apply|failed)|the following files? ha(?:s|ve) |'.*' does not have a commit checked out)/,
      /^fatal: (?:[Aa] branch named|tag '.*' already exists|invalid (?:reference|upstream|object name)|bad (?:revision|object|default revision)|[Nn]ot a valid object name|Needed a single revision|No (?:configured push|upstream|names found|rebase in|tags can)|no (?:upstream|rebase in)|The (?:current|upstream) branch|your current branch|couldn't find remote ref|'.*' (?:does not appear to be a git|is (?:already (?:checked out|used)|not a (?:commit|working tree))|contains modified)|refusing to |Not possible to fast-forward|Need to specify how|There is no \w+ |You are (?:not currently|in the middle)|It seems that there is already|not under version control|Exiting because of an unresolved|.*no merge base)/,
      /^(?:There is no tracking information|No stash entries found|The following paths are ignored by|Author identity unknown|merge: .* - not something we can merge)/,
      /^(?:no (?:open )?pull requests found for branch|a pull request for branch .* already exists|pull request create failed: GraphQL: (?:No commits|Head sha)|aborted: you must first push|no git remotes found|none of the git remotes|.*Pull request .* is not mergeable)/,
    ),
    // `git status` prints these too, so they only count for a commit.
    ...signs(
      'git-state',
      { rank: 'vague', when: (_, command) => /\bcommit\b/.test(command) },
      /^(?:nothing to commit|no changes added to commit|nothing added to commit)/,
    ),
    ...signs(
      'check-failed',
      { rank: 'summary' },
      /^husky - \S+ (?:script failed|hook exited)|^- hook id: .*\n(?:- duration.*\n)?- (?:exit code|files were modified)/,
    ),
    ...signs(
      'check-failed',
      { when: (_, command) => command.includes('gh pr checks') },
      /^.*\tfail\t/,
    ),
  ],
};
