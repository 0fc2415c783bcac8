import { hashOf } from '../util/hash';
import { canonicalJson } from '../util/json';
import type { CallRecord } from '../model/call';

/** The same text for the same arguments, however they were laid out. */
export function argumentsKey(raw: string): string {
  try {
    return hashOf(canonicalJson(JSON.parse(raw.trim() || '{}')));
  } catch {
    // It is not JSON, or too deep to walk.
    return hashOf(raw);
  }
}

/**
 * Of a call's arguments as they were sent, and as they were passed on. A free-form tool is offered to
 * most models as a function whose one field is `input`.
 */
export function argumentsKeysOf({
  raw,
  rawKind,
  input,
}: Pick<CallRecord, 'raw' | 'rawKind' | 'input'>): string[] {
  const passed = rawKind === 'free-form' ? { input: raw } : input;
  return [argumentsKey(raw), ...(passed ? [hashOf(canonicalJson(passed))] : [])];
}
