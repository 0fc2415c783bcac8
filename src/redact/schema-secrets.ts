import { visit } from 'jsonc-parser';
import { partitionPoint } from '../util/sorted';
import { kindOfName } from './secret-names';
import { isSecret, looksGenerated } from './secret-values';
import type { Span, Unescaped } from './unescaped';

const VALUE_KEYWORDS: readonly unknown[] = ['default', 'const', 'example', 'examples', 'enum'];

/**
 * The values that a schema's JSON gives for a field with a secret's name, wherever in its
 * definition.
 */
export function schemaSecrets({ source, text, offsets }: Unescaped): Span[] {
  const starts = offsets.subarray(0, text.length);
  const inText = (at: number): number => partitionPoint(starts, (offset) => offset < at);
  const spans: Span[] = [];
  visit(source, {
    onLiteralValue(value: unknown, at, length, _line, _column, pathOf) {
      if (typeof value !== 'string') return;
      const path = pathOf();
      const keyword = path.findLast((key) => typeof key === 'string');
      if (!VALUE_KEYWORDS.includes(keyword) || !path.includes('properties')) return;
      const name = String(path[path.lastIndexOf('properties') + 1]);
      const kind = kindOfName(name);
      // An enum member is usually the name of a kind of secret, not a secret itself.
      if (kind && isSecret(value, name, kind) && (keyword !== 'enum' || looksGenerated(value)))
        spans.push({ start: inText(at + 1), end: inText(at + length - 1) });
    },
  });
  return spans;
}
