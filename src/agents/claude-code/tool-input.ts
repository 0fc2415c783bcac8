import { asCount, asObject, asText } from '../../util/fields';
import { isObject } from '../../util/json';
import { argumentsOf } from '../log-fields';
import type { LoggedCall } from '../log-format';

/** Reads a call's input. Claude Code wraps text that did not parse, and keeps only its start. */
export function readToolInput(input: unknown): Pick<LoggedCall, 'args' | 'rawState'> {
  const unparsed = asObject(input).__unparsedToolInput;
  if (!isObject(unparsed)) return { args: argumentsOf(input) };
  const raw = asText(unparsed.raw);
  return { args: raw, rawState: (asCount(unparsed.len) ?? 0) > raw.length ? 'cut' : undefined };
}
