import { matchAt } from '../util/match';
import { bareAt, quotedAt, type Literal } from './literals';
import { kindOfName, NAME_HINT, type SecretKind } from './secret-names';
import { isSecret } from './secret-values';
import type { Span, Unescaped } from './unescaped';

const KEY = /["']?[\s,]{0,80}["']?([\w-]{1,60})["']?\s?:\s{0,9}/y;
const SCALAR = /-?\d+|true|false|null/y;
/** The fields that hold a typed or stored value, and the fields that do not describe that value. */
const VALUE_KEY = /(?:value|text|input|keys|content|data)$/i;
const OTHER_KEY = /path|file|dir|url|command|^(?:old|new)/i;
const MAX_LENGTH = 200;

/**
 * The value that another field of its object names as a secret, as in
 * `{"selector":"#password","value":…}`.
 */
export function siblingSecrets(view: Unescaped): Literal[] {
  const textOf = ({ start, end }: Span): string => view.text.slice(start, end);
  return [...view.text.matchAll(/\{/g)].flatMap(({ index }) => {
    const fields = fieldsAt(view, index + 1).filter(
      ({ value }) => value.end - value.start <= MAX_LENGTH,
    );
    const values = fields.filter(
      ({ key, value }) => VALUE_KEY.test(key) && !textOf(value).includes('\n'),
    );
    if (values.length === 0) return [];
    const names = fields.filter(({ key }) => !VALUE_KEY.test(key) && !OTHER_KEY.test(key));
    const [named] = names.flatMap(({ value }) => namesIn(textOf(value)));
    return values.flatMap(({ value }) => (named && isSecret(textOf(value), ...named) ? value : []));
  });
}

/** Reads an object's fields, stopping at the first that holds a list or an object. */
function fieldsAt(view: Unescaped, first: number): { key: string; value: Span }[] {
  const fields = [];
  for (let at = first, head; (head = matchAt(KEY, view.text, at));) {
    const start = at + head.length;
    const value = quotedAt(view, start) ?? bareAt(view, start, SCALAR);
    if (!value) break;
    fields.push({ key: head.replace(/\W/g, ''), value });
    at = value.end;
  }
  return fields;
}

/** Finds secret names anywhere in a text, as in "Password field" or `#login-password-input`. */
function namesIn(text: string): [string, SecretKind][] {
  return [...text.matchAll(NAME_HINT)].flatMap(({ 0: hint, index }): [string, SecretKind][] => {
    const ends = [...hint.matchAll(/[-_]|(?<=[a-z])[A-Z]|$/g)].map((it) => index + it.index);
    return ends.flatMap((end): [string, SecretKind][] => {
      const name = text.slice(Math.max(0, index - 20), end);
      const kind = kindOfName(name);
      return kind && (kind !== 'possible' || /(?:pin|otp)$/i.test(name)) ? [[name, kind]] : [];
    });
  });
}
