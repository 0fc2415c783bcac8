import type { Tool } from '../../engine/types';
import { asObject } from '../../util/fields';

export function declares(tool: Tool | undefined, key: string): boolean {
  return Object.hasOwn(asObject(asObject(tool?.inputSchema).properties), key);
}

/** Whether there is at least one key and the tool declares all of them. */
export function declaresAll(tool: Tool | undefined, keys: readonly string[]): boolean {
  return keys.length > 0 && keys.every((key) => declares(tool, key));
}
