/**
 * How many characters on each side of a position must match for a message to count as quoting it.
 */
const REACH = 12;

/**
 * Replaces a message's excerpt of the arguments with the same part of the masked ones. An excerpt
 * can start or end inside a secret, where a search would find neither its name nor its shape.
 */
export function maskExcerpt(message: string, raw: string, masked: string, offset: number): string {
  const from = Math.max(0, offset - REACH);
  const probe = raw.slice(from, offset + REACH);
  const at = probe ? message.lastIndexOf(probe) : -1;
  if (at < 0) return message;
  const shift = from - at;
  let [start, end] = [at, at + probe.length];
  while (start > 0 && message[start - 1] === raw[start - 1 + shift]) start--;
  while (end < message.length && message[end] === raw[end + shift]) end++;
  return message.slice(0, start) + masked.slice(start + shift, end + shift) + message.slice(end);
}
