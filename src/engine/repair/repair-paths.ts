import { setOwn, type JsonObject } from '../../util/json';
import { childPath, type Key } from '../json-path';
import { enforceDepth, MAX_DEPTH } from '../limits';
import { isEnabled, isPathField } from '../policy';
import { PATH_RULES } from '../rules';
import type { CheckOptions, Repair } from '../types';

/** No file system takes a longer path. */
const MAX_PATH_LENGTH = 32_767;

/**
 * A quick check that is false for most short calls, which need no path repair and no depth check.
 */
export function mayNeedPathRepair(json: string): boolean {
  if (json.length > 2 * MAX_DEPTH) return true;
  for (const { sign } of PATH_RULES) if (json.includes(sign)) return true;
  return false;
}

/**
 * Runs the path rules and appends to `repairs`. Returns the same object if none applies. This is
 * the only walk over a valid call, so it also enforces the depth limit.
 */
export function repairPaths(input: unknown, options: CheckOptions, repairs: Repair[]): unknown {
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
      const repaired = walk(item, trail, options, repairs);
      trail.pop();
      if (repaired === item) continue;
      if (items === container) items = [...items];
      items[index] = repaired;
    }
    return items;
  }
  let object = container as JsonObject;
  for (const key in container) {
    const value = (container as JsonObject)[key];
    if (typeof value !== 'string' && (typeof value !== 'object' || value === null)) continue;
    if (typeof value === 'string' && !isPathField(key, options)) continue;
    trail.push(key);
    const repaired =
      typeof value === 'string'
        ? repairPath(value, trail, options, repairs)
        : walk(value, trail, options, repairs);
    trail.pop();
    if (repaired === value) continue;
    if (object === container) object = { ...object };
    setOwn(object, key, repaired);
  }
  return object;
}

/** Applies path rules until none matches, so that a second check finds nothing to repair. */
function repairPath(
  before: string,
  trail: Key[],
  options: CheckOptions,
  repairs: Repair[],
): string {
  if (before.length > MAX_PATH_LENGTH) return before;
  for (const rule of PATH_RULES) {
    const after = rule.repair(before);
    if (after === undefined || !isEnabled(rule.kind, options)) continue;
    const path = trail.reduce(childPath, '');
    repairs.push({ kind: rule.kind, path, reason: rule.reason, action: 'replace', before, after });
    return repairPath(after, trail, options, repairs);
  }
  return before;
}
