import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import { asList, asObject } from '../util/fields';
import { isList, isObject, type JsonObject } from '../util/json';

/**
 * Serializes the mended request. Unchanged parts are copied from `text`, so that long numbers keep
 * their digits.
 */
export function mendedText(text: string, original: JsonObject, mended: JsonObject): string {
  const sources = new Map<unknown, Node>();
  const sourceOf = ({ offset, length }: Node): string => text.slice(offset, offset + length);

  function note(value: unknown, node: Node | undefined): void {
    if (!node || typeof value !== 'object' || value === null) return;
    sources.set(value, node);
    for (const [at, child] of (node.children ?? []).entries()) {
      if (node.type === 'array') note(asList(value)[at], child);
      else note(asObject(value)[String(child.children?.[0]?.value)], child.children?.[1]);
    }
  }

  function write(value: unknown): string {
    const node = sources.get(value);
    if (node) return sourceOf(node);
    if (isList(value)) return `[${value.map(write).join()}]`;
    return isObject(value) ? writeObject(value, () => undefined) : JSON.stringify(value);
  }

  function writeObject(object: JsonObject, nodeOf: (key: string) => Node | undefined): string {
    const members = Object.entries(object).flatMap(([key, value]) => {
      const node = nodeOf(key);
      return value === undefined
        ? []
        : `${JSON.stringify(key)}:${node ? sourceOf(node) : write(value)}`;
    });
    return `{${members.join()}}`;
  }

  const root = parseTree(text);
  note(original, root);
  return writeObject(mended, (key) =>
    root && mended[key] === original[key] ? findNodeAtLocation(root, [key]) : undefined,
  );
}
