import { signs, startingWith, type Family } from '../sign';

const CLIENTS = startingWith(
  'psql mysql mariadb sqlite3 duckdb redis-cli mongosh pg\\Sisready jq yq',
);

/** Database clients and `jq`. A failed query counts as an error in the agent's own script. */
export const databases: Family = {
  readers: CLIENTS,
  speakers: CLIENTS,
  signs: [
    ...signs(
      'service',
      { topic: 'login' },
      /^.*(?:FATAL: +(?:\w+ authentication failed|role ".*" does not exist|no pg_hba)|fe_sendauth: no password|ERROR 10(?:45|44) \(|NOAUTH Authentication|MongoServerError: Authentication failed|P1000: )|^ERROR 1698 /,
    ),
    ...signs(
      'service',
      { topic: 'unreachable' },
      /^(?:psql|pg_dump|createdb): (?:error: )?(?:connection to server|could not (?:connect|translate))|^ERROR 200[235] \(|^Could not connect to (?:Redis|Valkey)|^\S+ - no response$/,
      /^.*(?:P1001:|Can't reach database server|Mongo(?:ServerSelection|Network)Error|OperationalError: .*(?:connection|connect to))/,
    ),
    ...signs(
      'permission',
      {},
      /^(?:psql:\S+ )?ERROR: +(?:permission denied|must be owner)|^.*attempt to write a readonly database/,
    ),
    ...signs('path-not-found', {}, /^.*unable to open database|^jq: error: Could not open /),
    ...signs(
      'script-error',
      {},
      /^(?:psql:\S+ )?ERROR: {2}\S|^ERROR \d{4} \(\w+\)|^(?:Parse|Runtime) error(?: near line \d+)?: |^Error: (?:in prepare|stepping|near |no such (?:table|column))|^(?:Binder|Catalog|Parser|Conversion) Error: |^\(error\) [A-Z]+ |^MongoServerError: /,
      /^.*\bERROR: {2}\d\d[\dA-Z]{3}: /,
      /^(?:jq: (?:parse )?error|parse error: .* at line \d+, column)/,
    ),
  ],
};
