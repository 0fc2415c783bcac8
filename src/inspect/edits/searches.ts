import type { CallRecord } from '../../model/call';
import { searchesOf, type TextSearch } from '../../tools/edits';
import { asObject, asText } from '../../util/fields';
import { argumentsOf } from '../argument-fields';
import { searchesInPatch } from './patch';

/** What a call looks for, as a replacement or as a patch. A patch may be all of its text. */
export function searchesIn(record: CallRecord): TextSearch[] {
  const input = argumentsOf(record) ?? record.raw;
  const searches = searchesOf(input);
  if (searches.length > 0) return searches;
  return [input, ...Object.values(asObject(input)).flat()].map(asText).flatMap(searchesInPatch);
}
