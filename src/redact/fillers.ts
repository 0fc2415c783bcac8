import { MIN_MARKS_LENGTH } from './secret-values';

/** Returns the replacement for one character of a secret. */
export type Filler = (char: string) => string;

export const asterisks: Filler = () => '*';

/** A filler for a schema that requires digits, letters or a UUID. */
const lookalikes: Filler = (char) => {
  if (/\d/.test(char)) return '1';
  if (/[A-Z]/.test(char)) return 'A';
  return /[_.-]/.test(char) ? char : 'a';
};

/** A filler for a whole number that is written as `1.0` or `1e3`. */
const ones: Filler = () => '1';

/**
 * A filler for text that seems cut off because it ends like the start of a bytes literal, `(b"`.
 */
const stringPrefixes: Filler = () => 'b';

/** The punctuation that can affect a verdict. A fixed list bounds the number of tries. */
const MARKS = ' !"#$%&\'()+,-./:;<=>?@[\\]^_`{|}~，；、：“”‘’'.split('');

/**
 * The filler that shows least of the secrets and passes the test. Punctuation is kept only if
 * nothing else passes, and then only the marks that decide it: `ab,cd!e` becomes `**,****`.
 */
export function chooseFiller(
  secrets: readonly string[],
  passes: (fill: Filler) => boolean,
): Filler | undefined {
  const plain = [asterisks, lookalikes, ones].find(passes);
  if (plain) return plain;
  const present = MARKS.filter((mark) => secrets.some((secret) => secret.includes(mark)));
  if (present.length === 0) return undefined;
  for (const base of [asterisks, lookalikes, stringPrefixes]) {
    if (!passes(keeping(present, base))) continue;
    const needed = present.reduce((kept, mark) => {
      const fewer = kept.filter((it) => it !== mark);
      return passes(keeping(fewer, base)) ? fewer : kept;
    }, present);
    const isShown = (secret: string): boolean =>
      secret.length >= MIN_MARKS_LENGTH && secret.split('').every((char) => needed.includes(char));
    if (!secrets.some(isShown)) return keeping(needed, base);
  }
  return undefined;
}

function keeping(marks: readonly string[], base: Filler): Filler {
  return (char) => (marks.includes(char) ? char : base(char));
}
