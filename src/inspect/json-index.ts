import { parseTree, type Node } from 'jsonc-parser';
import { childPath } from '../engine/json-path';

export function keyOf(property: Node): string {
  return String(property.children?.[0]?.value);
}

export function endOf(node: Node): number {
  return node.offset + node.length;
}

/**
 * Indexes the position of each value in a JSON text, by the paths that repairs and problems use.
 */
export function indexJson(json: string): Map<string, Node> {
  const index = new Map<string, Node>();
  const visit = (node: Node | undefined, path: string): void => {
    if (!node) return;
    index.set(path, node);
    for (const [position, child] of (node.children ?? []).entries()) {
      if (node.type === 'array') visit(child, childPath(path, position));
      else visit(child.children?.[1], childPath(path, keyOf(child)));
    }
  };
  visit(parseTree(json), '');
  return index;
}
