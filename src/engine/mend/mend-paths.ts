import { setOwn } from '../json';
import { enforceDepth } from '../limits';
import { childPath, type Key } from '../place';
import { isEnabled, isPathField } from '../policy';
import { PATH_RULES } from '../rules';
import type { CheckOptions, JsonObject, Repair } from '../types';

/** No file system takes a longer path. */
const MAX_PATH_LENGTH = 32_767;

/**
 * Runs the path rules and adds their repairs to `repairs`. Gives back the very same object if none
 * applies. This is the one walk that a valid call gets, so it enforces the depth limit too.
 */
export function mendPaths(input: unknown, options: CheckOptions, repairs: Repair[]): unknown {
  return typeof input === 'object' && input !== null ? walk(input, [], options, repairs) : input;
}

function walk(container: object, trail: Key[], options: CheckOptions, repairs: Repair[]): object {
  enforceDepth(trail.length + 1);
  if (Array.isArray(container)) {
    let items: unknown[] = container;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      if (typeof item !== 'object' || item === null) continue;
      trail.push(index);
      const mended = walk(item, trail, options, repairs);
      trail.pop();
      if (mended === item) continue;
      if (items === container) items = [...items];
      items[index] = mended;
    }
    return items;
  }
  let object = container as JsonObject;
  for (const key in container) {
    const value = (container as JsonObject)[key];
    if (typeof value !== 'string' && (typeof value !== 'object' || value === null)) continue;
    if (typeof value === 'string' && !isPathField(key, options)) continue;
    trail.push(key);
    const mended =
      typeof value === 'string'
        ? mendPath(value, trail, options, repairs)
        : walk(value, trail, options, repairs);
    trail.pop();
    if (mended === value) continue;
    if (object === container) object = { ...object };
    setOwn(object, key, mended);
  }
  return object;
}

/** Goes on until no rule applies, so that a second check finds nothing to do. */
function mendPath(before: string, trail: Key[], options: CheckOptions, repairs: Repair[]): string {
  if (before.length > MAX_PATH_LENGTH) return before;
  for (const rule of PATH_RULES) {
    const after = rule.repair(before);
    if (after === undefined || !isEnabled(rule.kind, options)) continue;
    const path = trail.reduce(childPath, '');
    repairs.push({ kind: rule.kind, path, reason: rule.reason, before, after });
    return mendPath(after, trail, options, repairs);
  }
  return before;
}
