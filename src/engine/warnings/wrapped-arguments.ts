import { isObject, parseIfText } from '../../util/json';
import { WRAPPER_KEYS } from '../rules/envelope-keys';
import type { KeyCheck } from './warning';

/**
 * Warns of arguments in a wrapper, which a tool with only optional fields would silently ignore.
 */
export const wrappedArguments: KeyCheck = {
  kind: 'wrapped-arguments',
  find(key, { object, shapes }) {
    const inner = WRAPPER_KEYS.includes(key) && parseIfText(object[key]);
    const isDeclared = (name: string): boolean => shapes.some(({ fields }) => fields.has(name));
    if (
      !isObject(inner) ||
      Object.keys(object).some(isDeclared) ||
      !Object.keys(inner).some(isDeclared)
    )
      return undefined;
    return {
      key,
      message:
        "is not in the tool's schema, so the fields inside it may be ignored. Send them at the top level.",
    };
  },
};
