/**
 * Whether a secret is long enough to be real. A stand-in such as `ollama` may occur in any text.
 */
export function isLongEnough(secret: string): boolean {
  return secret.length >= 8;
}

/** Hides a secret in a text. A short one such as `x` is hidden only as a whole word. */
export function hide(text: string, secret: string): string {
  if (isLongEnough(secret) || /\W/.test(secret)) return text.replaceAll(secret, '[hidden]');
  return text.replace(/\w+/g, (word) => (word === secret ? '[hidden]' : word));
}

/** Returns the spellings in which a server may echo keys, longest first as one may hold another. */
export function spellingsOf(keys: readonly string[]): string[] {
  const spellings = keys.flatMap((it) => [it, encodeURIComponent(it), it.replaceAll('/', '\\/')]);
  return [...new Set(spellings)].filter(Boolean).toSorted((a, b) => b.length - a.length);
}

/** The parts of a URL's path that are too long, or too mixed, to be only a word. */
export function keysInPath(path: string): string[] {
  const isMixed = (part: string): boolean =>
    part.length >= 12 && /\d/.test(part) && /[a-z]/i.test(part);
  return path.split('/').filter((part) => part.length >= 20 || isMixed(part));
}

export function withoutPathKeys(url: string): string {
  return url.replace(/(?<=\/\/[^/]*)\/.*/, (path) => keysInPath(path).reduce(hide, path));
}
