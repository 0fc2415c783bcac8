import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  parseTree,
  type Node,
} from 'jsonc-parser';
import type { Key } from '../../engine/json-path';
import type { TextEdit } from '../../engine/types';
import { entriesIn } from '../definitions';
import type { Edit, PlacedFinding } from './finding';
import { lintEntries } from './lint';

export interface ManifestFinding extends PlacedFinding {
  readonly start: number;
  readonly end: number;
}

/**
 * The findings in a package.json's `languageModelTools`. Text that is half typed is read as far as
 * it can be.
 */
export function lintManifest(text: string): ManifestFinding[] {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const list = root && findNodeAtLocation(root, ['contributes', 'languageModelTools']);
  if (list?.type !== 'array' || !root) return [];
  // The value is copied through JSON, since the parser's objects have no prototype.
  const languageModelTools: unknown = JSON.parse(JSON.stringify(getNodeValue(list)));
  return lintEntries(entriesIn({ contributes: { languageModelTools } })).map((finding) => {
    const { offset, length } = markedNode(root, finding.keys) ?? keyOf(list);
    return { ...finding, start: offset, end: offset + length };
  });
}

/**
 * Returns the node to underline. For an object or a list, that is only its key or its first key.
 */
function markedNode(root: Node, keys: readonly Key[]): Node | undefined {
  const node = keys.length > 0 ? findNodeAtLocation(root, [...keys]) : undefined;
  return node?.children ? keyOf(node) : node;
}

function keyOf(node: Node): Node {
  const property = node.parent?.type === 'property' ? node.parent : node.children?.[0];
  return property?.children?.[0] ?? node;
}

/** The one change that makes these edits, in the text's own indentation and line endings. */
export function fixedText(text: string, edits: readonly Edit[]): TextEdit {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: !indent.startsWith('\t'),
    tabSize: indent.length,
    keepLines: true,
  };
  const fixed = edits.reduce(
    (current, { keys, value }) =>
      applyEdits(current, modify(current, [...keys], value, { formattingOptions })),
    text,
  );
  let [start, kept] = [0, 0];
  const shorter = Math.min(text.length, fixed.length);
  while (start < shorter && text[start] === fixed[start]) start++;
  while (start + kept < shorter && text.at(-1 - kept) === fixed.at(-1 - kept)) kept++;
  return { start, end: text.length - kept, text: fixed.slice(start, fixed.length - kept) };
}
