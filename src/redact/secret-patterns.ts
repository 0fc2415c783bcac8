import type { Literal } from './literals';
import { isStandIn } from './secret-values';
import type { Span } from './unescaped';
import { userOfUrl } from './url-users';

/**
 * Each pattern captures a secret in its first group, or else in the whole match. Lengths are
 * bounded, since a match of megabytes would overflow the stack. The search for repeats masks the
 * rest of such a word.
 */
const PATTERNS = [
  /(?<![a-z])(?:[spr]k[-_](?:ant-|proj-|or-|live_|test_)[\w-]{12,8000}|sk-(?=[\w-]{0,40}[A-Z\d])[\w-]{16,8000})/dg,
  // When joined to a word, as in a tool's name, a key must not look like `task-list-2024`.
  /sk[-_](?:(?:ant-|proj-|live_|test_)(?=[\w-]{0,40}[A-Z])[\w-]{20,8000}|(?=[a-z]{0,20}[A-Z\d])[A-Za-z\d]{24,8000})/dg,
  /(?:gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-|xox[abeprs]-|xapp-|AIza|GOCSPX-|pypi-|whsec_|ya29\.|shpat_|dop_v1_|hvs\.)(?=[\w-]{0,40}[A-Z\d])[\w-]{16,8000}/dg,
  /npm_[A-Za-z\d]{16,8000}|(?:AKIA|ASIA)[A-Z\d]{16}|\bSG\.[\w-]{16,40}\.[\w-]{16,8000}/dg,
  /(?<![\w-])eyJ[\w-]{8,8000}\.[\w-]{8,8000}\.[\w-]*/dg,
  /(?<!END [A-Z ]{0,12})PRIVATE KEY(?: BLOCK)?-----(?=[^]{0,200}?[A-Za-z\d+/]{20})((?:[^-"'`]|-(?!--)){20,20000})/dg,
  // This matches the end of a private key whose start was cut from a long result.
  /\u2026(?:\\*n|\n)((?:[^-"'`]|-(?!--)){20,2000})-----END [A-Z ]{0,12}PRIVATE KEY/dg,
  // The lookahead skips an ordinary word after "Basic" in a sentence.
  /(?:[Bb]earer|BEARER|Basic) {1,9}(?![A-Za-z][a-z]{0,17}(?![\w~+/=-]))(?=[\w.~+/=-]{0,60}[A-Z\d])([\w.~+/=-]{12,8000})/dg,
  /authorization["']?: {0,9}["']?(?:bearer|basic|token|bot|key|apikey|api-key|negotiate|ntlm|ssws) ([^\s"'`,;<>\\]{4,8000})/dgi,
  /(?:cookie["']?: {0,9}["']?|--cookie ["']?)([\w.-]{1,100}=[^"'`\n]{4,8000})/dgi,
  /:\/\/[^\s:/@"'`]{0,200}:([^\s/"`]{1,400})@/dg,
  // Go's MySQL driver and Oracle's clients use connection strings without a scheme.
  /\w:([^\s:/"'`]{1,200})@(?:tcp|unix)\(/dg,
  /(?:jdbc:oracle:thin:|sqlplus )\w{1,60}\/([^\s"'`@]{1,200})@/dg,
  /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{16,8000})/dg,
  /api\.telegram\.org\/bot(\d+:[\w-]{16,8000})/dg,
  /identified (?:with \w{1,40} )?by (?:password )?["']([^"'\n]{1,200})["']/dgi,
  /set password (?:for [^\s=]{1,80} ?)?= ?(?:password\()?'([^'"\n]{1,200})'/dgi,
  /-pass(?:in|out) ["']?pass:([^\s"']{1,200})/dg,
  /ConvertTo-SecureString (?:-String |-AsPlainText |-Force ){0,3}["']([^"'\n]{1,200})["']/dgi,
  /(?:auth ?= ?|(?:BasicAuth|NetworkCredential|PasswordCredentials?|basic_auth|\.login|\.auth))\(["'][^"'\n]{0,80}["'], ?["']([^"'\n]{1,200})["']/dg,
  /(?:jwt\.(?:sign|verify|encode|decode)\((?:[\w.]{1,80}|\{[^{}]{0,200}\})|createHmac\(["']\w{1,20}["']), ?["']([^"'\n]{1,200})["']/dg,
  // This matches Redis's `AUTH` command, with or without a user.
  /(?<=^|["\n]|> )AUTH (?!(?:PLAIN|LOGIN|TLS|SSL)\b)(?:\w{1,60} )?([^\s"']{3,200})(?=$|["\r\n])/dg,
  /echo (?:-n )?["']?(?:\w{1,60}:(?=\S{1,200} ?\| ?chpasswd))?([^\s"'|]{1,200})["']? ?\| ?(?:sudo -S|chpasswd|[^\n|]{0,120}--(?:password-stdin|with-token))/dg,
];

/** A URL's user with no password beside it. */
const URL_USER = /:\/\/([^\s:/@"'`]{3,400})(?::(?:x-oauth-basic)?)?@/dg;

/** The secrets that are known by their own form or by that of their surroundings, not by a name. */
export function patternSecrets(text: string): Literal[] {
  const valueOf = ({ start, end }: Span): string => text.slice(start, end);
  const users = spansOf(URL_USER, text).flatMap((span) => userOfUrl(text, span) ?? []);
  return [...PATTERNS.flatMap((pattern) => spansOf(pattern, text)), ...users].filter(
    (span) => !isStandIn(valueOf(span)),
  );
}

function spansOf(pattern: RegExp, text: string): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [start, end] = match.indices?.[1] ?? [match.index, pattern.lastIndex];
    spans.push({ start, end });
  }
  return spans;
}
