import { withoutProse, wordsOf } from '../tools/schema-words';
import { commandSecrets } from './command-secrets';
import { withoutLineMarks } from './line-marks';
import { piecesAfter, type Literal } from './literals';
import { namedSecrets } from './named-secrets';
import { patternSecrets } from './secret-patterns';
import { siblingSecrets } from './sibling-secrets';
import { unescaped, type Unescaped } from './unescaped';

/** A text, and the secrets in it. */
export interface Searched {
  readonly view: Unescaped;
  readonly spans: readonly Literal[];
}

/** Finds the secrets in the texts of a call to a tool with this schema. */
export function searcherFor(
  schema: object | undefined,
): (source: string, findMore?: (view: Unescaped) => Literal[]) => Searched {
  let words: Set<string> | undefined;
  // Masking a field's name or a choice of the schema would change the verdict on replay.
  const isSchemaWord = (value: string): boolean =>
    /^[a-z_-]{1,20}$/i.test(value) && (words ??= new Set(wordsOf(withoutProse(schema)))).has(value);
  return (source, findMore = () => []) => {
    const view = unescaped(source);
    const spans = [
      ...patternSecrets(view.text).flatMap((it) => [it, ...piecesAfter(view, it)]),
      ...commandSecrets(view),
      ...namedSecrets(view),
      ...siblingSecrets(view),
      ...secretsBehindLineMarks(view),
      ...findMore(view),
    ];
    return { view, spans: spans.filter((it) => !isSchemaWord(view.text.slice(it.start, it.end))) };
  };
}

/** Searches again without line numbers and diff signs, which can separate a name from its value. */
function secretsBehindLineMarks(marked: Unescaped): Literal[] {
  return withoutLineMarks(marked).flatMap(({ view, places }) =>
    [...patternSecrets(view.text), ...namedSecrets(view), ...siblingSecrets(view)].map((it) => ({
      ...it,
      start: places[it.start] ?? 0,
      end: (places[it.end - 1] ?? -1) + 1,
    })),
  );
}

export function valuesOf({ view, spans }: Searched): string[] {
  return spans.map(({ start, end }) => view.text.slice(start, end));
}
