import { wordsOfName, type SecretKind } from './secret-names';

/** A variable or a template's slot, in the usual shells and template languages. */
const SLOT =
  /\$\{[^{}]{0,200}\}{1,2}|\$\{\{[^{}]{0,200}\}\}|\$\([^()]{0,200}\)|\{\{[^{}]{0,200}\}\}|[#%]?\{[\w.[\]()'!:]{0,80}\}|%\(\w{1,80}\)s|<%[^%]{0,200}%>/g;
const VARIABLE =
  /^(?:\$(?:env:\w+|[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*\d?|\d)(?:(?:\.|->)\w+)*|%\w+%|(?:%[sdvq]\W{0,3})+|[:@][a-z_A-Z]+|\$?\{\{.*|\$[{(].*)$/;
const PLACEHOLDER =
  /^(?:<[\w .-]+>|\[[a-z _-]+\]|x+|(?:\w{1,8}[-_])?(?:x{4,}|\.{3}|…)|(?:your|insert|enter|replace)[-_ ][a-z_ -]+|[a-z_ -]+[-_ ]here|redacted|placeholder|todo|tbd)$/i;
const KEYWORD =
  /^(?:true|false|null|nil|none|n\/a|undefined|yes|no|on|off|string|str|number|int|integer|float|bool|boolean|bytes|object|function|array|any|unknown|never|void|text|required|optional|include|omit|same-origin|inherit|bearer|basic|token|password|hidden|read|write)$/i;
/** A version, a colour or a URN. */
const OTHER_VALUE = /^(?:[\^~]?\d+\.\d+\.\d+|#[\da-f]{6}|urn:.*)$/i;
const PATH = /^(?:~|\.{1,2})?\/(?:[a-z._-]+\d?\/)+[\w.-]*$|^\.{1,2}\/|^[A-Z]:\\|^https?:\/\//;

/** A value of only punctuation counts as a password from this length. */
export const MIN_MARKS_LENGTH = 6;

/** Whether a literal only stands for a secret: a variable, a placeholder, a keyword or a mask. */
export function isStandIn(value: string): boolean {
  if (/^[*\s]*$/.test(value) || VARIABLE.test(value) || KEYWORD.test(value)) return true;
  if (value.length > 200) return false;
  const rest = value.replace(SLOT, '');
  return PLACEHOLDER.test(value) || (rest !== value && !looksGenerated(rest));
}

/** Whether a literal that belongs to a secret's name is the secret itself. */
export function isSecret(value: string, name: string, kind: SecretKind): boolean {
  if (value.length < (kind === 'password' ? 3 : 4) || isStandIn(value)) return false;
  if (
    OTHER_VALUE.test(value) ||
    PATH.test(value) ||
    (/^(?:OLD)?PWD$|^pwd$/.test(name) && value.startsWith('/'))
  )
    return false;
  if (kind === 'possible') {
    if (/(?:pin|otp)$/i.test(name)) return /^\d{4,10}$/.test(value);
    if (/[()[\]{},]|^0x\w{1,16}$/.test(value)) return false;
    // A plain `key` usually belongs to a map or a list, so its value must be longer to count.
    const isLong = value.length >= (/^keys?$/i.test(name) ? 20 : 8);
    return isLong && looksGenerated(value) && !(/^keys?$/i.test(name) && /[/.:]/.test(value));
  }
  if (value.length > 200) return true;
  if (!/[\p{L}\p{N}]/u.test(value)) return kind === 'password' && value.length >= MIN_MARKS_LENGTH;
  return !isLabel(value, name, kind);
}

/**
 * Whether a value is only a label, as in `API_KEY = "api-key"` or `password: "Enter a password"`.
 */
function isLabel(value: string, name: string, kind: SecretKind): boolean {
  if (/^[A-Z_]*_(?:KEY|TOKEN|SECRET|PASSWORD)$/.test(value)) return true;
  if (/\S \S/.test(value) && !value.split(' ').some(looksGenerated)) {
    const canBePhrase = kind === 'password' || /secret/i.test(name);
    return !canBePhrase || /[Pp]assword|^[A-Z].*[.:?]$/.test(value);
  }
  return /^[a-z_. -]+$/i.test(value) && wordsOfName(name).join('') === wordsOfName(value).join('');
}

/** Whether a value is unlike words: it mixes digits with letters, or changes case at random. */
export function looksGenerated(value: string): boolean {
  if (value.length < 6 || /\s/.test(value)) return false;
  const start = value.slice(0, 100);
  return /[a-z]/i.test(start) && (/\d/.test(start) ? !isWordsWithNumber(start) : isJumbled(start));
}

/** Whether a value is words with a familiar number, like `sha256Digest` but not `hunter2`. */
function isWordsWithNumber(value: string): boolean {
  const rest = value.replace(/(?:sha|base|utf|u?int|md|oauth|ipv|[Ff]loat|[._-]v)-?\d+/gi, '');
  return !/\d/.test(rest) && !isJumbled(rest);
}

function isJumbled(value: string): boolean {
  if (/[^ -~]/.test(value)) return false;
  const words = wordsOfName(value);
  const short = words.filter(({ length }) => length <= 2).length;
  return (
    (short >= 4 && short * 2 > words.length) ||
    words.some((word) => /[b-df-hj-np-tv-xz]{7}/.test(word))
  );
}
