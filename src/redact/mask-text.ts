import { asterisks } from './fillers';
import { overwrite } from './overwrite';
import { searcherFor } from './search';

/** For a text that belongs to no one call. */
export function maskText(text: string): string {
  const { view, spans } = searcherFor(undefined)(text);
  return spans.length > 0 ? overwrite(view, spans, asterisks) : text;
}
