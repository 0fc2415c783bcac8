import { readFile } from 'node:fs/promises';
import type { Summary } from '../model/summary';
import { asObject, asText } from '../util/fields';
import { addTo } from '../util/groups';
import { parseJson } from '../util/json';
import type { Catalog, Location } from './catalog';

/**
 * Returns the calls whose tool, model, error line or raw text contains `text`. Long texts are
 * searched on disk.
 */
export async function searchText(
  calls: readonly Summary[],
  text: string,
  catalog: Catalog,
): Promise<Summary[]> {
  const pattern = patternFor(text);
  const found = new Set<Summary>();
  const byFile = new Map<string, [Summary, Location][]>();
  for (const call of calls) {
    const { preview, tool, model, errorLine = '' } = call;
    if (
      pattern.test(preview) ||
      pattern.test(tool) ||
      pattern.test(model) ||
      pattern.test(errorLine)
    )
      found.add(call);
    else if (call.isAbridged) {
      const location = catalog.locationOf(call.id);
      if (location) addTo(byFile, location.file.path, [call, location]);
      else if (pattern.test((await catalog.read(call.id))?.record.raw ?? '')) found.add(call);
    }
  }

  // Only a line that holds the text somewhere is worth parsing.
  const asStored = patternFor(JSON.stringify(text).slice(1, -1));
  for (const [path, entries] of byFile) {
    const bytes = await readFile(path).catch(() => Buffer.alloc(0));
    for (const [call, { offset, length }] of entries) {
      const stored = bytes.toString('utf8', offset, offset + length);
      if (asStored.test(stored) && pattern.test(asText(asObject(parseJson(stored)).raw)))
        found.add(call);
    }
  }
  return calls.filter((call) => found.has(call));
}

function patternFor(text: string): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
}
