import { asObject, asObjects, asText } from '../util/fields';
import type { JsonObject } from '../util/json';
import { foldName } from '../util/text';

const PATH_KEYS = ['path', 'filepath', 'file', 'absolutepath', 'targetfile'];
const OLD_TEXT_KEYS = ['oldstring', 'oldstr', 'oldtext'];
const NEW_TEXT_KEYS = ['newstring', 'newstr', 'newtext'];
const CONTENT_KEYS = ['content', 'contents', 'filetext'];

/** A text that a call wants to replace. */
export interface TextSearch {
  readonly path: string | undefined;
  readonly text: string;
  readonly replacement: string;
}

function textAt(input: JsonObject, keys: readonly string[]): string | undefined {
  const key = Object.keys(input).find((it) => keys.includes(foldName(it)));
  return asText(key && input[key]) || undefined;
}

/** The file that a call is about, under any agent's name for that field. */
export function pathOf(input: unknown): string | undefined {
  return textAt(asObject(input), PATH_KEYS);
}

/** The text that a call writes into its file. */
export function contentOf(input: unknown): string | undefined {
  return textAt(asObject(input), CONTENT_KEYS);
}

/** What an edit looks for: in its own fields, or in each of a list of edits. */
export function searchesOf(input: unknown): TextSearch[] {
  const call = asObject(input);
  return [call, ...Object.values(call).flatMap(asObjects)].flatMap((edit) => {
    const text = textAt(edit, OLD_TEXT_KEYS);
    const replacement = textAt(edit, NEW_TEXT_KEYS) ?? '';
    return text === undefined ? [] : [{ path: pathOf(edit) ?? pathOf(call), text, replacement }];
  });
}
