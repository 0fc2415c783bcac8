import { signs, startingWith, type Family, type Sign, type Topic } from '../sign';

const CLIENTS = startingWith(
  'curl wget http ping nc dig nslookup scp Invoke-(?:WebRequest|RestMethod) iwr irm',
);

/**
 * Builds the signs for an HTTP status. A bare number counts only after a word that announces it.
 */
function status(topic: Topic, codes: string, words: RegExp): Sign[] {
  const announced = String.raw`(?:\b(?:HTTP(?:/[\d.]+)?|[Ss]tatus|[Ee]rror|ERROR|[Cc]ode|returned|failed|with|Error\b.{0,20}?)[ _]?(?:[Cc]ode|[Ee]rror)?["']?[:= ]+[([]?|^)`;
  return [
    ...signs(
      'service',
      { topic },
      new RegExp(
        String.raw`^(?:curl: \(\d+\)|fatal: unable to access) .*returned error: (?<name>${codes})\b|^(?:gh: .*\(|.{0,60}: )?HTTP (?<name2>${codes})[):]`,
      ),
    ),
    ...signs(
      'service',
      { topic, rank: 'vague' },
      new RegExp(
        String.raw`${announced}(?<name>${codes})(?![\w.-]| (?:tests?|files?|lines?|ms))(?<!^\d+)|${words.source}`,
      ),
    ),
  ];
}

/** HTTP, and the network's errors in any program's words. */
export const network: Family = {
  readers: CLIENTS,
  speakers: startingWith(
    'curl wget ping nc gh git ssh scp Invoke-(?:WebRequest|RestMethod) iwr irm',
  ),
  probes: startingWith('nc_-\\w*z\\w*'),
  alternatives: [startingWith('curl wget')],
  signs: [
    ...signs('timeout', {}, /^curl: \(28\) Operation timed out/),
    ...signs(
      'service',
      { topic: 'unreachable' },
      /^curl: \((?:[567]|28|35|52|56|60)\) |^(?:wget: unable to resolve|ping: .*(?:resolve|not known|unreachable)|ssh: (?:connect to host|Could not resolve))|^Connecting to .* failed: /,
      /^\S+ ?: (?:Unable to connect to the remote server|No connection could be made)/,
    ),
    ...signs(
      'service',
      { topic: 'port' },
      /^.*\bEADDRINUSE: |^(?:\w*Error|ERROR|error|.*bind).*[Aa]ddress already in use/,
    ),
    ...signs(
      'service',
      { topic: 'port', rank: 'vague' },
      /[Aa]ddress already in use|\b[Pp]ort \d+ (?:is|was) already in use|is already used, make sure that nothing/,
    ),
    ...status(
      'rate-limit',
      '429',
      /\b429 Too Many|Too Many Requests|\b[Rr]ate[ _-]?[Ll]imit(?:ed\b|Error| (?:exceeded|reached))|\b[Qq]uota exceeded/,
    ),
    ...status(
      'login',
      '40[137]',
      /\b40[13]\W+(?:Unauthorized|Forbidden)|\bUnauthorized\b|\b[Aa]uthentication (?:failed|required)|AuthenticationError|Bad credentials|\b[Ii]nvalid API[ _]key|\b[Nn]ot (?:logged in|authenticated)\b|Unable to locate credentials|No valid credential sources|[Tt]oken (?:has |is )?expired/,
    ),
    ...status('no-such-url', '404|410', /\b404\W+Not Found/),
    ...status(
      'server-error',
      '50[0-4]|52\\d',
      /\b50\d\W+(?:Internal Server Error|Bad Gateway|Service Unavailable|Gateway Time)/,
    ),
    ...signs('service', { rank: 'vague' }, /^Request failed with status code (?<name>\d+)/),
    ...signs(
      'service',
      { topic: 'unreachable', rank: 'vague' },
      /\b(?:connect|read|getaddrinfo) E(?:CONN\w+|NOTFOUND|AI_AGAIN|TIMEDOUT|(?:HOST|NET)UNREACH)|\b[Cc]onnection (?:refused|reset by peer|timed out)|[Cc]ould not resolve host|Name or service not known|Temporary failure in name resolution|[Nn]etwork is unreachable|no such host|\bdial tcp \S+: |socket hang up|\bnet::ERR_(?!FILE|ABORTED)|\b(?:Connect(?:ion)?|URL|SSL|Proxy)Error\b|CERTIFICATE_VERIFY_FAILED|self[ -]signed certificate|unable to (?:get local issuer|verify the first) certificate/,
      /^(?:Error: )?(?:(?:Claude Code is )?[Uu]nable to (?:fetch from|verify if domain|connect)|MCP error -32000: Connection closed|Not connected$|MCP server .* is not connected|fetch failed|ECONNREFUSED|ECONNRESET)/,
    ),
  ],
  exitCodes: [
    { command: /^curl /, codes: [5, 6, 7, 35, 52, 56, 60], cause: 'service', topic: 'unreachable' },
    { command: /^curl /, codes: [22], cause: 'service' },
    { command: /^curl /, codes: [28], cause: 'timeout' },
    { command: /^wget /, codes: [4, 5, 6, 8], cause: 'service' },
    { command: /^ping /, codes: [1, 2], cause: 'service', topic: 'unreachable' },
  ],
};
