import type { TextEdit } from '../types';

/** The departures from JSON that the parser repairs, each at its own point of the grammar. */
export const SYNTAX_KINDS = [
  'invalid-escape',
  'control-character',
  'unescaped-quote',
  'relaxed-syntax',
  'surrounding-text',
  'repeated-object',
  'missing-brace',
  'completed-truncation',
  'bare-patch',
] as const;

export type SyntaxKind = (typeof SYNTAX_KINDS)[number];

/** A string's repairs share one edit. This says which of them made one small part of it. */
export function kindOfStringEdit(raw: string, { start, end, text }: TextEdit): SyntaxKind {
  if (start === raw.length) return 'completed-truncation';
  if (end > start && raw.charAt(start) < ' ') return 'control-character';
  if (text !== '\\') return 'relaxed-syntax';
  return raw[start] === '"' ? 'unescaped-quote' : 'invalid-escape';
}
