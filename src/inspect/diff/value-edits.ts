import { getNodeValue, type Node } from 'jsonc-parser';
import { childPath } from '../../engine/json-path';
import type { Repair, TextEdit } from '../../engine/types';
import { asList } from '../../util/fields';
import { jsonEqual } from '../../util/json';
import { endOf, indexJson, keyOf } from '../json-index';
import { align } from './align';

const splice = (start: number, end: number, text = ''): TextEdit => ({ start, end, text });

/**
 * Turns repairs of values into edits of one JSON text, leaving its layout as the model wrote it.
 */
export class ValueEditor {
  private readonly index: Map<string, Node>;
  private readonly dropped = new Map<Node, Repair>();

  constructor(private readonly json: string) {
    this.index = indexJson(json);
  }

  editsFor(repair: Repair): TextEdit[] {
    if (repair.action === 'rename') return this.rename(repair);
    if (repair.action === 'merge') return this.merge(repair);
    const node = this.index.get(repair.path);
    if (!node) return [];
    if (repair.action === 'remove') {
      if (node.parent) this.dropped.set(node.parent, repair);
      return [];
    }
    const { after } = repair;
    return indexedToList(node, after) ?? this.rewrap(node, after) ?? this.replace(node, after);
  }

  /**
   * Returns the removals. Call it last, since which comma to drop depends on the other removals.
   */
  removals(): { edit: TextEdit; repair: Repair }[] {
    const objects = new Set([...this.dropped.keys()].map((member) => member.parent));
    return [...objects].flatMap((object) => {
      const members = object?.children ?? [];
      const lastKept = members.findLastIndex((member) => !this.dropped.has(member));
      return members.flatMap((member, at) => {
        const repair = this.dropped.get(member);
        const [previous, next] = [members[at - 1], members[at + 1]];
        if (!repair) return [];
        if (at < lastKept && next) return [{ edit: splice(member.offset, next.offset), repair }];
        return [
          { edit: splice(previous ? endOf(previous) : member.offset, endOf(member)), repair },
        ];
      });
    });
  }

  /** The member named `key`, in the object that holds the repaired `field`. */
  private sibling({ path }: Repair, field: string, key: unknown): Node | undefined {
    // This is how `field` appears at the end of a path. At the root it has no dot.
    const suffix = path === childPath('', field) ? path : childPath('x', field).slice(1);
    return this.index.get(childPath(path.slice(0, -suffix.length), String(key)))?.parent;
  }

  private rename(repair: Repair): TextEdit[] {
    const key = this.sibling(repair, String(repair.after), repair.before)?.children?.[0];
    return key
      ? [splice(key.offset + 1, endOf(key) - 1, JSON.stringify(repair.after).slice(1, -1))]
      : [];
  }

  private merge(repair: Repair): TextEdit[] {
    const keys = asList(repair.before);
    const [field = ''] = String(keys[0]).split(/[.[]/);
    const [first, ...others] = keys.flatMap((key) => this.sibling(repair, field, key) ?? []);
    for (const member of others) this.dropped.set(member, repair);
    const member = `${JSON.stringify(field)}: ${JSON.stringify(repair.after)}`;
    return first ? [splice(first.offset, endOf(first), member)] : [];
  }

  /** Returns the edits for a value that was only wrapped in a list, unwrapped, or both. */
  private rewrap(node: Node, after: unknown): TextEdit[] | undefined {
    const members = node.type === 'object' ? (node.children ?? []) : [];
    for (const core of [node, ...members.flatMap((member) => member.children?.[1] ?? [])]) {
      const value: unknown = getNodeValue(core);
      const around = (open: string, close: string): TextEdit[] => [
        splice(node.offset, core.offset, open),
        splice(endOf(core), endOf(node), close),
      ];
      if (jsonEqual(value, after)) return around('', '');
      if (jsonEqual([value], after)) return around('[', ']');
    }
    return undefined;
  }

  private replace(node: Node, after: unknown): TextEdit[] {
    const source = this.json.slice(node.offset, endOf(node));
    const isDecoded = node.type === 'string' && typeof after === 'object';
    const isRespelled =
      node.type === 'string' &&
      typeof after === 'string' &&
      !/[\\[]/.test(JSON.stringify(after) + source);
    if (isRespelled) return [splice(node.offset + 1, endOf(node) - 1, after)];
    return align(source, JSON.stringify(after), { keepSpacing: isDecoded }).map(
      ({ start, end, text }) => splice(start + node.offset, end + node.offset, text),
    );
  }
}

/** Returns the edits for an object with the keys 0, 1, … that became a list of its values. */
function indexedToList(object: Node, after: unknown): TextEdit[] | undefined {
  const members = object.type === 'object' ? (object.children ?? []) : [];
  const isIndexed = members.length > 0 && members.every((it, at) => keyOf(it) === String(at));
  if (!isIndexed || !jsonEqual(Object.values(getNodeValue(object) as object), after))
    return undefined;
  return [
    splice(object.offset, object.offset + 1, '['),
    ...members.map((member) =>
      splice(member.offset, member.children?.[1]?.offset ?? member.offset),
    ),
    splice(endOf(object) - 1, endOf(object), ']'),
  ];
}
