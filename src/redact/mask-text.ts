import { asterisks } from './fillers';
import { overwrite } from './overwrite';
import { searcherFor } from './search';

/** Masks the secrets in a text that does not belong to a particular call. */
export function maskText(text: string): string {
  const { view, spans } = searcherFor(undefined)(text);
  return spans.length > 0 ? overwrite(view, spans, asterisks) : text;
}
