import type { CallResult } from '../model/result';
import { hide, isLongEnough, keysInPath, spellingsOf } from '../upstream/secrets';
import { isObject } from '../util/json';
import type { HeaderFields } from '../upstream/http-reply';

export const KEY_NAME = /key|token|secret|passw|auth|cred|cookie|^(?:sig|signature|code)$/i;
/** A value this long counts as a key, whatever its name and characters. */
const LONG_KEY_LENGTH = 20;
/** The shortest part of a key that is masked. Excerpts and truncation can leave such parts. */
const PART_LENGTH = 12;
/** The step of the scan. Any part of `PART_LENGTH` covers at least one whole step. */
const STEP = PART_LENGTH / 2;

/** The keys that a request sends upstream. Everything printed or stored about it is masked here. */
export class RequestKeys {
  /** Every value that may be a key, and so must not appear in a message. */
  private readonly suspected: readonly string[];
  /** The keys without stand-ins such as `placeholder`, which a call's text may well contain. */
  private readonly real: readonly string[];
  private pieces: ReadonlySet<string> | undefined;

  constructor(
    private readonly url: URL,
    headers: HeaderFields,
  ) {
    const query = url.search.slice(1).split('&').map(readParameter);
    const named = [
      ...Object.entries(headers).flatMap(([name, value = []]) =>
        KEY_NAME.test(name) ? [value].flat().flatMap(keysInHeader) : [],
      ),
      ...query.flatMap(([name, values]) => (KEY_NAME.test(name) ? values : [])),
    ];
    const others = query.flatMap(([, values]) => values);
    const inPath = keysInPath(url.pathname);
    this.suspected = spellingsOf([...named, ...others.filter(isLongEnough), ...inPath]);
    this.real = spellingsOf([
      // A deployment that is named after its model is not a key.
      ...inPath.filter((key) => /[a-z\d]{12}/i.test(key)),
      ...named.filter((key) => isLongEnough(key) && /\d/.test(key)),
      ...[...named, ...others].filter(({ length }) => length >= LONG_KEY_LENGTH),
    ]);
  }

  /**
   * Hides the keys in a message. The server's address is kept, since a stand-in key such as
   * `ollama` may also be its host name.
   */
  hide(text: string): string {
    const { origin } = this.url;
    const parts = text.split(origin).map((it) => this.maskText(this.suspected.reduce(hide, it)));
    return parts.join(origin);
  }

  /** Masks the keys in a record or a result. Returns the same object if it contains none. */
  readonly mask = <T extends CallResult>(stored: T): T => {
    if (this.real.length === 0) return stored;
    const json = JSON.stringify(stored);
    if (this.maskText(json) === json) return stored;
    return JSON.parse(json, (_name, value: unknown) => {
      if (typeof value === 'string') return this.maskText(value);
      if (!isObject(value)) return value;
      return Object.fromEntries(
        Object.entries(value).map(([name, it]) => [this.maskText(name), it]),
      );
    }) as T;
  };

  /** Masks keys without changing the text's length, so that the positions of repairs stay valid. */
  private maskText(text: string): string {
    const { real } = this;
    const pieces = (this.pieces ??= new Set(real.flatMap(piecesOf)));
    let [masked, end] = ['', 0];
    for (let at = 0; at < text.length; at += STEP) {
      if (!pieces.has(text.slice(at, at + STEP))) continue;
      for (let start = Math.max(0, at - STEP + 1); start <= at; start++) {
        const part = text.slice(start, start + PART_LENGTH);
        if (part.length < PART_LENGTH || !real.some((key) => key.includes(part))) continue;
        masked = (masked + text.slice(end, start)).padEnd(start + PART_LENGTH, '*');
        end = masked.length;
      }
    }
    return real.reduce(
      (rest, key) => rest.replaceAll(key, '*'.repeat(key.length)),
      masked + text.slice(end),
    );
  }
}

/** Returns a query parameter's name and its raw and decoded value. Without `=`, it is all value. */
function readParameter(text: string): [string, string[]] {
  const at = text.indexOf('=');
  const value = text.slice(at + 1);
  return [
    text.slice(0, Math.max(0, at)),
    [value, new URLSearchParams(`a=${value}`).get('a') ?? ''],
  ];
}

/** Returns the keys in a header value, without a scheme such as `Bearer` or cookie names. */
function keysInHeader(value: string): string[] {
  const [, login] = /^Basic +(\S+)$/i.exec(value) ?? [];
  if (login) return [login, Buffer.from(login, 'base64').toString().replace(/^.*?:/, '')];
  return value.split(/; */).map((it) => it.replace(/^\w+ +|^[\w.-]+=(?=[^=])/, ''));
}

function piecesOf(key: string): string[] {
  return Array.from({ length: key.length - STEP + 1 }, (_, at) => key.slice(at, at + STEP));
}
