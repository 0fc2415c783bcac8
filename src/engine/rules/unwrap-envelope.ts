import { getOwn, isObject, type JsonObject } from '../../util/json';
import { JsonPath } from '../json-path';
import { declares, type Shape } from '../schema/shape';
import { readEmbeddedJson } from './embedded-json';
import { WRAPPER_KEYS } from './envelope-keys';
import type { RootRule, RuleContext } from './rule';

const NAME_KEYS = ['name', 'tool', 'tool_name', 'function', 'action', 'recipient_name'];
const CALL_TYPES = ['function', 'function_call', 'tool_call', 'tool_use'];
const SKELETON_KEYS = ['type', 'properties', 'required', 'additionalProperties', '$schema'];
const SCHEMA_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object'];

/**
 * Takes the arguments out of the call, or the filled-in schema, that the model wrote around them.
 */
export const unwrapEnvelope: RootRule = {
  kind: 'unwrap-envelope',
  repair({ value, shapes, call }) {
    if (
      !isObject(value) ||
      shapes.every((shape) => shape.fields.size === 0 || !shape.hasUnknownKey(value))
    ) {
      return undefined;
    }
    const key = wrapperOfCall(value, shapes, call) ?? wrapperOfSkeleton(value, shapes);
    if (key === undefined) return undefined;
    const reason = `Took the arguments out of "${key}".`;
    if (isObject(value[key])) return { value: value[key], reason };
    return readEmbeddedJson(value[key], '{', reason, { path: JsonPath.root, shapes, call });
  },
};

function wrapperOfCall(
  envelope: JsonObject,
  shapes: readonly Shape[],
  { toolName }: RuleContext,
): string | undefined {
  const keys = Object.keys(envelope);
  const holdsArguments = (key: string): boolean =>
    WRAPPER_KEYS.includes(key) ||
    key === toolName ||
    (key === 'function' && isObject(envelope[key]));
  const wrapper = keys.find(holdsArguments);
  if (wrapper === undefined) return undefined;

  const namesTool = (key: string): boolean =>
    NAME_KEYS.includes(key) &&
    [toolName, `functions.${toolName}`].some((it) => it === envelope[key]);
  const isLabel = (key: string): boolean =>
    (key === 'type' && CALL_TYPES.some((type) => type === envelope.type)) ||
    (key === 'id' &&
      typeof envelope.id === 'string' &&
      (/^(?:call_|toolu_|chatcmpl-tool-)/.test(envelope.id) ||
        (isLabel('type') && !declares(shapes, 'id'))));
  if (!keys.every((key) => key === wrapper || namesTool(key) || isLabel(key))) return undefined;
  // A tool may have its own "arguments" field, so only an undeclared name key proves an envelope.
  const isSettled = keys.some((key) => namesTool(key) && !declares(shapes, key));
  return isSettled || !declares(shapes, wrapper) ? wrapper : undefined;
}

function wrapperOfSkeleton(envelope: JsonObject, shapes: readonly Shape[]): string | undefined {
  const filled = getOwn(envelope, 'properties');
  if (!isObject(filled) || declares(shapes, 'properties')) return undefined;
  if ((envelope.type ?? 'object') !== 'object') return undefined;
  if (!Object.keys(envelope).every((key) => SKELETON_KEYS.includes(key))) return undefined;
  const isUnfilled = (field: unknown): boolean =>
    isObject(field) && SCHEMA_TYPES.some((type) => type === field.type);
  return Object.values(filled).some(isUnfilled) ? undefined : 'properties';
}

/**
 * Returns the name in a call's envelope if it is another tool's, whose fields could fit by chance.
 */
export function findOtherTool(
  value: JsonObject,
  shapes: readonly Shape[],
  toolName: string,
): string | undefined {
  const isWrapper = (key: string): boolean =>
    WRAPPER_KEYS.includes(key) &&
    !declares(shapes, key) &&
    (isObject(value[key]) || (typeof value[key] === 'string' && value[key].startsWith('{')));
  if (isObject(value.function) && !declares(shapes, 'function'))
    return findOtherTool(value.function, [], toolName);
  if (!Object.keys(value).some(isWrapper)) return undefined;
  const names = NAME_KEYS.map((key) => getOwn(value, key)).filter((it) => typeof it === 'string');
  return names.find((name) => name !== toolName && name !== `functions.${toolName}`);
}
