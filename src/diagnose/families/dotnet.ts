import { signs, startingWith, type Family } from '../sign';

export const dotnet: Family = {
  checks: startingWith('msbuild csc dotnet_(?:publish|format|pack)'),
  scripts: startingWith('dotnet_run'),
  passed: /^ *(?:Passed! +- |Test Run Successful)/,
  manifests: [[startingWith('dotnet'), /\.(?:slnx?|[cf]sproj)$/]],
  signs: [
    ...signs(
      'wrong-directory',
      { rank: 'overriding' },
      /^MSBUILD : error MSB1003|^(?:Couldn't find a project to run|Could not find any project in|No project was found)/,
    ),
    ...signs(
      'path-not-found',
      { rank: 'overriding' },
      /^MSBUILD : error MSB1009|^The provided file path does not exist/,
    ),
    ...signs(
      'wrong-usage',
      { rank: 'overriding' },
      /^MSBUILD : error MSB10(?:01|06|08|11)|^Unrecognized command or argument '(?<name>[^']+)'/,
    ),
    ...signs(
      'script-missing',
      { rank: 'overriding' },
      /^.*: error MSB4057: The target "(?<name>[^"]+)"/,
    ),
    ...signs('service', { rank: 'overriding', topic: 'unreachable' }, /^.*: error NU1301: /),
    ...signs('permission', { rank: 'overriding' }, /^.*: error MSB302[17]: /),
    ...signs(
      'program-missing',
      { rank: 'overriding' },
      /^(?:Could not execute because the specified command or file was not found|You must install or update \.NET|A compatible \.NET SDK was not found)|^.*: error (?:NETSDK1045|MSB3644): /,
    ),
    ...signs(
      'check-failed',
      {},
      /^.*: error [A-Z]{1,7}\d{3,5}: |^ +(?:Failed|failed) \S.* [[(](?:< )?\d.*s[\])]$/,
    ),
    ...signs(
      'check-failed',
      { rank: 'summary' },
      /^(?:Build FAILED\.|Build failed with \d+ error|Failed! +- |Test Run Failed|The build failed\.)|^ +[1-9]\d* Error\(s\)$/,
    ),
    ...signs('script-error', {}, /^Unhandled [Ee]xception[.:] /),
    ...signs(
      'path-not-found',
      { rank: 'vague' },
      /System\.IO\.(?:File|Directory)NotFoundException: Could not find/,
    ),
  ],
};
