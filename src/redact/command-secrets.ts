import { matchAt } from '../util/match';
import { bareAt, quotedAt, SHELL_WORD } from './literals';
import { isStandIn } from './secret-values';
import type { Span, Unescaped } from './unescaped';

/** Matches the gap between two words of a command, or two items of an argument vector. */
const GAP = String.raw`(?:["'],\s{0,80}| {1,9})`;

/**
 * Programs and the options that precede their password. To others, the option means something else.
 */
const OPTIONS: readonly (readonly [programs: string, lead: string])[] = [
  ['mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?|7za?|unrar|rar', '-p'],
  ['sshpass|mongo(?:sh|dump|restore|export|import)?', `-p${GAP}?`],
  [`(?:docker|podman|az|oc|cf|registry)["', ]{1,4}(?:\\w{1,9}["', :[]{1,5})?login`, `-p${GAP}`],
  ['sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool', `-P${GAP}?`],
  ['redis-cli', `-a${GAP}`],
  ['ldap(?:search|add|modify|delete)', `-w${GAP}`],
  ['curl', `(?:-[a-zA-Z]{0,4}u|--user|--proxy-user)(?:${GAP}|=)?["']?[^\\s:"']{0,200}:`],
  ['smbclient', `-U${GAP}?["']?[^\\s%"']{1,200}%`],
  ['nmcli', `(?:password|[\\w.-]{0,30}psk)${GAP}`],
  ['net(?= user )', `user [^\\s/]{1,200} (?!/)`],
  ['lftp', `-u${GAP}["']?[^\\s,"']{1,200},`],
  ['security(?= add-)', `-w${GAP}`],
  ['rabbitmqctl', `(?:add_user|change_password) \\S{1,200} `],
  ['snmp-server', 'community '],
  ['htpasswd', `-\\w{0,4}b\\w{0,4} \\S{1,200} \\S{1,200} `],
];

const COMMANDS = OPTIONS.map(([programs, lead]) => ({
  program: new RegExp(String.raw`(?<![\w-])(?:${programs})(?:\.exe)?(?=[\s"'])`, 'g'),
  // The rest of the command, which goes on after a line that ends in a backslash, comma or bracket.
  upToSecret: new RegExp(String.raw`(?:[^\n|;&]|(?<=[\\,[]\r?)\n){0,300}?[\s"']${lead}`, 'y'),
}));

/** The passwords that programs take by a short option, such as `mysql -p…`. */
export function commandSecrets(view: Unescaped): Span[] {
  const { text } = view;
  const found: Span[] = [];
  for (const { program, upToSecret } of COMMANDS) {
    program.lastIndex = 0;
    while (program.test(text)) {
      const lead = matchAt(upToSecret, text, program.lastIndex);
      if (!lead) continue;
      const at = program.lastIndex + lead.length;
      const span = quotedAt(view, at) ?? bareAt(view, at, SHELL_WORD);
      if (span && !isStandIn(text.slice(span.start, span.end))) found.push(span);
      program.lastIndex = span?.end ?? at;
    }
  }
  return found;
}
