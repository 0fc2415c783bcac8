import { readFile } from 'node:fs/promises';
import { addTo } from '../../engine/groups';
import { parseJson } from '../../engine/json';
import { patternFor } from '../filter';
import { readLine } from '../format';
import type { Summary } from '../summary';
import type { Catalog, Location } from './catalog';

/** The calls whose tool, model or raw text holds `text`. Long texts are searched on disk. */
export async function searchText(
  calls: readonly Summary[],
  text: string,
  catalog: Catalog,
): Promise<Summary[]> {
  const pattern = patternFor(text);
  const found = new Set<Summary>();
  const byFile = new Map<string, [Summary, Location][]>();
  for (const call of calls) {
    if (pattern.test(call.preview) || pattern.test(call.tool) || pattern.test(call.model))
      found.add(call);
    else if (call.isAbridged) {
      const location = catalog.locationOf(call.id);
      if (!location) {
        if (pattern.test((await catalog.get(call.id))?.record.raw ?? '')) found.add(call);
      } else addTo(byFile, location.file.path, [call, location]);
    }
  }

  // Only a line that holds the text somewhere is worth parsing.
  const asStored = patternFor(JSON.stringify(text).slice(1, -1));
  for (const [path, entries] of byFile) {
    const bytes = await readFile(path).catch(() => Buffer.alloc(0));
    for (const [call, { offset, length }] of entries) {
      const stored = bytes.toString('utf8', offset, offset + length);
      const line = asStored.test(stored) ? readLine(parseJson(stored)) : undefined;
      if (line?.type === 'call' && pattern.test(line.record.raw)) found.add(call);
    }
  }
  return calls.filter((call) => found.has(call));
}
