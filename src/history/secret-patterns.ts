const NAME = String.raw`(?:passw(?:or)?ds?|_pwd|_pass|passphrase|secrets?|token|credentials?|authorization|cookie|(?:api|access|private|secret|account|auth|signing|encryption|subscription)[_-]?keys?(?:_base)?)`;
/** Up to the value of a field. Quotes are escaped once more for each level of JSON in JSON. */
const ASSIGNED = String.raw`\\{0,15}["']?\s{0,9}(?::|=>?|:=)\s{0,9}\[?\\{0,15}`;
const DOUBLE_QUOTED = String.raw`"((?:[^"\\\n]|\\[^"\n]){4,4000})`;

export const SECRET_NAME = new RegExp(`${NAME}$`, 'i');

/** Each finds a secret in its first group, or else in the whole match. */
const PATTERNS = [
  /(?<![a-mo-qsu-z])(?:[spr]k[-_](?:ant-|proj-|or-|live_|test_)[\w-]{12,400}|sk-[\w-]{16,400})/g,
  /(?:gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-|xox[abeprs]-|AIza|pypi-|whsec_|ya29\.)[\w-]{16,400}/g,
  /npm_[A-Za-z\d]{16,400}|(?:AKIA|ASIA)[A-Z\d]{16}/g,
  /(?<![a-mo-qsu-zA-Z])eyJ[\w-]{8,2000}\.[\w-]{8,4000}\.[\w-]{0,2000}/g,
  /PRIVATE KEY(?: BLOCK)?-----((?:[^-"]|-(?!--)){20,20000})/g,
  // Not the word after "Basic" in a sentence.
  /(?:[Bb]earer|BEARER|Basic) +(?![A-Za-z][a-z]{0,17}[^\w~+/=-](?![\w-]{8}))([\w.~+/=-]{12,4000})/g,
  /authorization\\{0,15}["']?: {0,9}\\{0,15}["']?\w{1,20} ([\w.~+/=-]{6,4000})/gi,
  /cookie: {1,9}([\w.-]{1,100}=[^"'\\\n]{4,4000})/gi,
  /:\/\/[^\s:/@"]{0,200}:([^\s/"]{1,400})@/g,
  /hooks\.slack\.com\/services\/([\w/]{16,200})/g,
  /curl [^\n]{0,400}?(?<= )(?:-u|--user) ["']?[^\s:"']{1,200}:([^\s"'\\]{4,400})/g,
  // A field of JSON that is too broken to parse, whose value can hold escaped quotes.
  new RegExp(String.raw`${NAME}"\s{0,9}:\s{0,9}"((?:[^"\\]|\\.){4,4000})`, 'gi'),
  new RegExp(NAME + ASSIGNED + DOUBLE_QUOTED, 'gi'),
  new RegExp(String.raw`${NAME}${ASSIGNED}'((?:[^'"\\\n]|\\\\){4,4000})`, 'gi'),
  new RegExp(
    String.raw`(?:${NAME}(?:=|: )|--${NAME} \\{0,15}["']?)(?!Bearer|Basic)([^\s"'\\&,;{[(]{6,4000})`,
    'gi',
  ),
  // An INI file spaces its assignments as code does, so here the value must have a digit and end the line.
  new RegExp(
    String.raw`${NAME} = (?=[\w/+=-]{0,400}\d)([\w/+=-]{6,400})(?=$|[\r\n"]|\\+[rn"])`,
    'gi',
  ),
];

/** The keys, tokens and passwords in a text, as they are written there. */
export function secretsIn(text: string): string[] {
  return PATTERNS.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ([whole, part]) => part ?? whole),
  );
}
