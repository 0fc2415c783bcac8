import {
  applyEdits,
  findNodeAtLocation,
  parse,
  parseTree,
  visit,
  type Edit,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { randomUUID } from 'node:crypto';
import { asObject } from '../../../util/fields';
import { isList, jsonEqual, type JsonObject } from '../../../util/json';
import { REREAD_FIELD } from '../provider/offered-model';

const OPTIONS = { allowTrailingComma: true };

/** Returns a dummy group that offers no models. */
export function newMarker(): JsonObject {
  return { name: randomUUID(), vendor: 'toolmend', [REREAD_FIELD]: true };
}

const isMarker = (group: JsonObject): boolean =>
  group.vendor === 'toolmend' && group[REREAD_FIELD] === true;

export function isEndpointGroup(group: JsonObject): boolean {
  return group.vendor === 'toolmend' && !isMarker(group);
}

/** Parses the groups. Returns undefined unless the text is a valid list. */
export function groupsIn(text: string): JsonObject[] | undefined {
  const errors: ParseError[] = [];
  const groups: unknown = parse(text, errors, OPTIONS);
  return errors.length === 0 && isList(groups) ? groups.map(asObject) : undefined;
}

// This avoids the library's `modify`, which deletes nearby comments and reformats nearby lines.

export function withModels(text: string, at: number, models: readonly JsonObject[]): string {
  const node = nodeAt(text, [at, 'models']);
  if (!node) return text;
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  const content = JSON.stringify(models, undefined, '\t').replaceAll('\n', `${lineBreak}\t\t`);
  return applyEdits(text, [{ offset: node.offset, length: node.length, content }]);
}

export function withoutGroup(text: string, at: number): string {
  const node = nodeAt(text, [at]);
  if (!node) return text;
  const end = node.offset + node.length;
  const commas: number[] = [];
  const onSeparator = (character: string, offset: number): void => {
    if (character === ',') commas.push(offset);
  };
  visit(text, { onSeparator }, OPTIONS);
  const comma = commas.find((it) => it >= end) ?? commas.findLast((it) => it < node.offset);
  const cut = (from: number, to: number): Edit => ({
    offset: from,
    length: to - from,
    content: '',
  });
  const start = text.slice(0, node.offset).replace(/\r?\n[ \t]*$/, '').length;
  // Without its line break, what follows the group would become part of a comment before it.
  const hasOwnLines = /^,?[ \t]*\r?\n/.test(text.slice(end));
  const edits = [cut(hasOwnLines ? start : node.offset, end)];
  return applyEdits(text, comma === undefined ? edits : [...edits, cut(comma, comma + 1)]);
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(text, [], OPTIONS);
  return root && findNodeAtLocation(root, path);
}

/** The text from before the editor added a marker, unless someone has changed a group since. */
export function restored(before: string, now: string): string {
  const [original, current] = [withoutMarkers(before), withoutMarkers(now)];
  const groups = groupsIn(original);
  // If the file was broken, the editor kept only what it could read, so the original is restored.
  return !groups || jsonEqual(groups, groupsIn(current)) ? original : current;
}

function withoutMarkers(text: string): string {
  const at = groupsIn(text)?.findIndex(isMarker) ?? -1;
  return at < 0 ? text : withoutMarkers(withoutGroup(text, at));
}
