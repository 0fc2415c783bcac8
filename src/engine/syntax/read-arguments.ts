import { parseJson } from '../../util/json';
import { execAt } from '../../util/match';
import { enforceDepth, enforceSize } from '../limits';
import { JsonPath } from '../json-path';
import { isEnabled } from '../policy';
import { Refusal } from '../refusal/refusal';
import { SchemaLookup } from '../schema/lookup';
import type { SchemaNode, Shape } from '../schema/shape';
import { readBarePatch } from './bare-patch';
import { parseArguments, type ParsedText } from './parse';
import { outlineOf } from './outline';
import type { CheckOptions } from '../types';

/** Texts of this size are checked for deep nesting first, since parsing that would be slow. */
const LARGE_TEXT = 500_000;
/** Matches any escape other than a quote, or a line break or tab before ordinary text. */
const UNUSUAL_ESCAPE = /\\(?:[^"nt]|n(?:\\"|['/\]|*+?])|t[a-z]|n[\w-]{1,40}[.\\])/y;

/** Parses the raw text, with the text rules if it is not JSON, or throws a `Refusal`. */
export function readArguments(
  raw: string,
  toolName: string,
  expected: SchemaNode | undefined,
  options: CheckOptions,
): ParsedText {
  enforceSize(raw);
  if (raw.length > LARGE_TEXT) enforceDepth(outlineOf(raw).depth);
  // A failed parse costs more than a whole repair, so the commonest fault is spotted without one.
  const value = endsInComma(raw) ? undefined : parseJson(raw);
  if (value !== undefined) return { json: raw, value, repairs: [] };

  const shapes = expected?.shapes ?? [];
  if (raw.trim() !== '') {
    const patch = isEnabled('bare-patch', options) ? readBarePatch(raw, shapes) : undefined;
    return patch ?? parse(raw, toolName, shapes, options);
  }
  if (options.cutOff && shapes.some((shape) => shape.fields.size > 0)) {
    const message = 'The text ends before the arguments begin.';
    throw new Refusal([{ kind: 'syntax', path: '', message, offset: 0 }], 'truncated');
  }
  return { json: '{}', value: {}, repairs: [] };
}

/**
 * Reparses valid JSON that needed other repairs, since its escapes may be careless too. Returns
 * undefined if the parser could not read it differently.
 */
export function rereadArguments(
  raw: string,
  toolName: string,
  expected: SchemaNode | undefined,
  options: CheckOptions,
): ParsedText | undefined {
  const needsLook = raw.startsWith('{') && hasUnusualEscape(raw);
  return needsLook ? parse(raw, toolName, expected?.shapes ?? [], options) : undefined;
}

function hasUnusualEscape(raw: string): boolean {
  for (let at = raw.indexOf('\\'); at >= 0; at = raw.indexOf('\\', at + 2))
    if (raw[at + 1] !== '"' && execAt(UNUSUAL_ESCAPE, raw, at)) return true;
  return false;
}

function parse(
  raw: string,
  toolName: string,
  shapes: readonly Shape[],
  options: CheckOptions,
): ParsedText {
  const lookup = new SchemaLookup(JsonPath.root, shapes);
  return parseArguments(raw, JsonPath.root, { toolName, options, lookup });
}

function endsInComma(raw: string): boolean {
  let at = raw.length - 2;
  while (raw[at] === ' ' || raw[at] === '\n') at--;
  return raw[at] === ',' && raw.endsWith('}');
}
