import { signs, startingWith, type Family } from '../sign';

const READERS =
  startingWith(`(?:docker|podman)(?:[_-]compose(?:_-f_\\S+)*)?_(?:logs|ps|images|inspect|config|info|top|stats)
  kubectl(?:_-n_\\S+)?_(?:logs|get|describe)`);

/** Docker, Podman and Kubernetes. */
export const containers: Family = {
  launchers:
    /^(?:(?:docker|podman)(?:[ -]compose(?: -f \S+)*)? exec(?: -[uwe] \S+| -\S+)* \S+|kubectl exec .*? --) (?=\S)/,
  readers: READERS,
  speakers: READERS,
  checks: startingWith('docker(?:[_-]compose|_buildx)?_build'),
  alternatives: [startingWith('docker(?:-compose)? podman')],
  manifests: [
    [startingWith('docker[_-]compose'), /^(?:docker-)?compose\.ya?ml$/],
    [startingWith('docker_build'), /^Dockerfile$/],
  ],
  signs: [
    ...signs(
      'service',
      { topic: 'unreachable' },
      /^(?:docker: |ERROR: |unable to get image .*: )?(?:Cannot connect to (?:the Docker daemon|Podman)|failed to connect to the docker API|error during connect)/,
      /^Error(?: response from daemon)?: (?:No such (?:container|object)|[Cc]ontainer \S+ is (?:not running|restarting))|^service ".*" is not running|^dependency failed to start|^(?:The connection to the server .* was refused|Unable to connect to the server)/,
    ),
    ...signs(
      'service',
      { topic: 'port' },
      /^.*(?:port is already allocated|[Pp]orts are not available)/,
    ),
    ...signs(
      'service',
      { topic: 'login' },
      /^.*(?:pull access denied|unauthorized: authentication required|You must be logged in to the server)/,
    ),
    ...signs('service', { topic: 'rate-limit' }, /^.*\btoomanyrequests: /),
    ...signs(
      'permission',
      {},
      /^(?:docker: |Got )?permission denied while trying to connect to the [Dd]ocker|^Error from server \(Forbidden\)/,
    ),
    ...signs(
      'wrong-directory',
      {},
      /^no configuration file provided: not found|^.*Can't find a suitable configuration file|^.*failed to read dockerfile: open .*no such file/,
    ),
    ...signs('script-missing', {}, /^(?:ERROR: )?[Nn]o such service: (?<name>\S+)/),
    ...signs(
      'already-exists',
      {},
      /^.*Conflict\. The container name .* is already in use|^Error from server \(AlreadyExists\)/,
    ),
    ...signs(
      'program-missing',
      {},
      /^.*exec: \\?"(?<name>[^"\\]+)\\?": executable file not found|^docker: (?:'(?<name2>compose)' is not a docker command|unknown command: docker compose)/,
    ),
    ...signs(
      'wrong-usage',
      {},
      /^the input device is not a TTY|^docker: (?:'(?<name>[^']+)' is not a docker command|invalid reference format)/,
    ),
    ...signs(
      'command-failed',
      {},
      /^(?:ERROR: )?(?:failed to build: )?failed to solve: |^(?:docker: )?Error (?:response from daemon|from server)/,
    ),
  ],
};
