import { findNodeAtLocation, parseTree, type Node, type ParseError } from 'jsonc-parser';
import { asBytes, lineEndOf, UserFileError } from '../../util/user-file';

// This avoids jsonc-parser's `modify`, which reformats nearby lines and so cannot be undone
// exactly.

const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

function parse(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(BYTE_ORDER_MARK, '   '), errors, {
    allowTrailingComma: true,
  });
  const line = errors[0] && text.slice(0, errors[0].offset).split('\n').length;
  if (line !== undefined || root?.type !== 'object')
    throw new UserFileError(
      `It is not a JSON object${line ? ` (line ${line})` : ''}, so it was left alone.`,
    );
  return root;
}

export function hasPath(text: string, path: readonly string[]): boolean {
  return findNodeAtLocation(parse(text), [...path]) !== undefined;
}

/**
 * Appends an item to the list at `path`, creating the path if needed. It goes last, since Codex
 * identifies a trusted hook by its position.
 */
export function withItem(text: string, path: readonly string[], item: object): string {
  const root = parse(text);
  const depth = path.findLastIndex((_, at) => findNodeAtLocation(root, path.slice(0, at + 1))) + 1;
  const parent = findNodeAtLocation(root, path.slice(0, depth)) ?? root;
  const [key, ...rest] = path.slice(depth);
  if (parent.type !== (key === undefined ? 'array' : 'object'))
    throw new UserFileError(
      `Its "${path.slice(0, depth).join('.')}" is not what the agent expects, so it was left alone.`,
    );
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const value =
    key === undefined
      ? item
      : rest.reduceRight<object>((inner, name) => ({ [name]: inner }), [item]);
  const newLine = lineEndOf(text) + unit.repeat(depth + 1);
  const written =
    newLine +
    (key === undefined ? '' : `"${key}": `) +
    JSON.stringify(value, undefined, unit).replaceAll('\n', newLine);
  const last = parent.children?.at(-1);
  const at = last ? last.offset + last.length : parent.offset + 1;
  return text.slice(0, at) + (last ? ',' : '') + asBytes(written) + text.slice(at);
}

/**
 * Removes the items at `path` that match `mark`, and then any emptied containers that pass
 * `isOurs`.
 */
export function withoutItems(
  text: string,
  path: readonly string[],
  mark: RegExp,
  isOurs: (path: readonly string[]) => boolean,
): string {
  const list = findNodeAtLocation(parse(text), [...path]);
  const holds = ({ offset, length }: Node): boolean =>
    mark.test(text.slice(offset, offset + length));
  let node = list?.type === 'array' ? list.children?.find(holds) : undefined;
  if (!node) return text;
  // The user may have put a hook of their own into the same group.
  const hooks = findNodeAtLocation(node, ['hooks'])?.children ?? [];
  if (hooks.length > 1) node = hooks.find(holds) ?? node;
  else
    for (let depth = path.length; depth > 0 && isOurs(path.slice(0, depth)); depth--) {
      const parent: Node | undefined = node.parent;
      if (parent?.children?.length !== 1 || !parent.parent) break;
      node = parent.parent;
    }
  return withoutItems(without(text, node), path, mark, isOurs);
}

/** Removes a node with the whitespace before it and one comma, leaving comments in place. */
function without(text: string, node: Node): string {
  const [before, after] = [
    text.slice(0, node.offset).trimEnd(),
    text.slice(node.offset + node.length),
  ];
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const gap = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/;
  if (!previous) {
    const space = gap.exec(after)?.[0] ?? '';
    const rest = after[space.length] === ',' ? space + after.slice(space.length + 1) : after;
    return before + endOfComment(before, text) + rest;
  }
  const end = previous.offset + previous.length;
  const comma = end + (gap.exec(before.slice(end))?.[0].length ?? 0);
  return (
    before.slice(0, comma) + before.slice(comma + 1) + endOfComment(before.slice(end), text) + after
  );
}

/** Returns a line break if `before` ends in a comment, so that what follows does not join it. */
function endOfComment(before: string, text: string): string {
  return /(?:^|[\s,[{])\/\/[^\n]*$/.test(before.slice(before.lastIndexOf('"') + 1))
    ? lineEndOf(text)
    : '';
}
