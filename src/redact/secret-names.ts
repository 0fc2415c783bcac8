/**
 * What a name says of its value. A `password` is chosen by a person, so it can look like anything.
 * A `token` is mostly issued, so a phrase is not one. A `possible` secret must look generated.
 */
export type SecretKind = 'password' | 'token' | 'possible';

/**
 * "Password" in the languages that most configuration is written in, and then "key", "token" and
 * "secret".
 */
const FOREIGN_PASSWORD =
  'passwort|kennwort|contrase[nñ]a|clave|senha|mot[-_ ]?de[-_ ]?passe|(?<![a-z])mdp|palavra[-_ ]?passe|parola|wachtwoord|has[lł]o|heslo|l[oö]senord|salasana|adgangskode|[sşŞ]ifre|kata[-_ ]?sandi|m[aậ]t[-_ ]?kh[aẩ]u|пароль|密[码碼]|口令|パスワード|暗証番号|비밀번호|암호|كلمة (?:المرور|السر)|رمز عبور|סיסמה|पासवर्ड|รหัสผ่าน';
const FOREIGN_TOKEN =
  'geheimnis|schl(?:ü|ue)ssel|secreto|segredo|segreto|jeton|chave|токен|секрет|ключ|[密秘私][钥鑰]|令牌|トークン|シークレット|秘密鍵|APIキー|토큰';
const FOREIGN_NAME = new RegExp(`(?:(${FOREIGN_PASSWORD})|${FOREIGN_TOKEN})(?:[-_]?\\d+)?$`, 'i');

/** Matches a fragment that every name accepted by `kindOfName` contains. */
export const NAME_HINT = new RegExp(
  `(?:${FOREIGN_PASSWORD}|${FOREIGN_TOKEN}|key|pass|pw|pin|psk|otp|token|secret|cred|auth|cookie|session|jwt|bearer|sig|salt|pepper|mnemonic|_pat)[\\w-]*`,
  'gi',
);

const PASSWORD =
  /(?:passw(?:or)?ds?|passphrase|passcode|(?:db|ssh|require|store|key|user|admin|root)(?:pass|pwd)|(?:bind|root)pw)$|^(?:pwd|pw|psk|mnemonic|masterauth)$/;
const TOKEN =
  /(?:token|secrets?|(?:api|access|secret|private|auth|app|master)keys?)$|^(?:credentials?|authorization|jwt|bearer)$/;
const POSSIBLE = /^(?:auth|creds?|cookies?|sessionid|sig|signature|salt|pepper|pat|otp|pin)$/;
/** Last words that leave a name's meaning as it is, as in `SECRET_KEY_BASE`. */
const QUALIFIER =
  /^(?:\d+|v|val|value|str|string|text|plain|plaintext|raw|base|b|hex|bytes|data|pem|hash|old|new|confirm|confirmation|again|prod|production|dev|staging|test|live|local|default|primary|secondary|backup)$/;
const BEFORE_SECRET_KEY =
  /^(?:api|access|secret|private|priv|auth|account|app|application|client|consumer|master|admin|service|role|signing|encryption|encrypt|decryption|crypto|aes|hmac|jwt|ssh|deploy|license|licence|subscription|shared|webhook|stripe|openai|anthropic|gemini|sendgrid|mailgun|aws|azure)$/;
const BEFORE_OTHER_KEY =
  /^(?:sort|primary|foreign|partition|range|hash|row|unique|index|group|lookup|cache|storage|object|map|query|routing|idempotency|translation|message|meta|parent|field|property|config|registry|project|issue|hot|short|public|pub|publishable|site)$/;
const BEFORE_OTHER_TOKEN =
  /^(?:max|min|num|per|next|prev|previous|last|first|current|start|end|stop|page|continuation|cancel|cancellation|progress|eos|bos|eof|pad|unk|sep|cls|mask|design|color|css|syntax)$/;
const BEFORE_OTHER_PASS =
  /^(?:first|second|last|next|single|multi|render|low|high|by|must|should)$/;
const QUESTION = /^(?:is|has|show|hide|needs?|requires?|forgot|allow|enable|invalid|missing)$/;

/** `dbPassword`, `DB_PASSWORD` and `db.password` all give `db` and `password`. */
export function wordsOfName(name: string): string[] {
  return (name.match(/[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

/** Classifies a name by its last word, so `password_file` and `token_count` are not secrets. */
export function kindOfName(name: string): SecretKind | undefined {
  const foreign = FOREIGN_NAME.exec(name);
  if (foreign) return foreign[1] ? 'password' : 'token';
  const words = wordsOfName(name);
  while (QUALIFIER.test(words.at(-1) ?? '')) words.pop();
  const [last = '', before = ''] = words.toReversed();
  const kind = kindOfWords(last, before, name);
  return kind && QUESTION.test(before) ? 'possible' : kind;
}

function kindOfWords(last: string, before: string, name: string): SecretKind | undefined {
  if (PASSWORD.test(last) || /^pass(?:word|phrase|code)$/.test(before + last)) return 'password';
  if (last === 'pass') {
    if (BEFORE_OTHER_PASS.test(before)) return undefined;
    return before ? 'password' : 'token';
  }
  if (last === 'key' || last === 'keys') {
    // Java's `-D` runs into the name, as in `-Dapi.key`.
    if (BEFORE_SECRET_KEY.test(before) || BEFORE_SECRET_KEY.test(before.replace(/^d/, '')))
      return 'token';
    if (BEFORE_OTHER_KEY.test(before)) return undefined;
    return 'possible';
  }
  if (last === 'tokens') return /^(?:api|access|auth|refresh)$/.test(before) ? 'token' : undefined;
  if (last === 'token' && BEFORE_OTHER_TOKEN.test(before)) return undefined;
  if (TOKEN.test(last) || name === '_auth') return 'token';
  return POSSIBLE.test(last) || (before === 'session' && last === 'id') ? 'possible' : undefined;
}
