import type { JsonObject } from '../../util/json';

/** These elements hold code that may contain the same tag, so they extend to their last end tag. */
const FREE_TEXT = ['content', 'diff'];
/** These elements contain further elements. */
const NESTED = ['args', 'file'];
const MAX_DEPTH = 3;

interface Element {
  readonly name: string;
  readonly body: string;
}

/** The outermost elements of a text. The extensions escape nothing, so this is no XML parser. */
function elementsIn(text: string, canOpen: (name: string) => boolean): Element[] {
  const elements: Element[] = [];
  // Records where each name is last closed, so that an unclosed tag needs no search.
  const lastEnds = new Map(Array.from(text.matchAll(/<\/(\w{1,64})>/g), (it) => [it[1], it.index]));
  const starts = /<(\w{1,64})>/g;
  for (let tag = starts.exec(text); tag; tag = starts.exec(text)) {
    const [name = '', start] = [tag[1], starts.lastIndex];
    const last = lastEnds.get(name) ?? -1;
    if (last < start || !canOpen(name)) continue;
    const end = FREE_TEXT.includes(name) ? last : text.indexOf(`</${name}>`, start);
    elements.push({ name, body: text.slice(start, end) });
    starts.lastIndex = end;
  }
  return elements;
}

function fieldsIn(text: string, depth: number): JsonObject {
  const elements = elementsIn(text, () => true);
  const valueOf = ({ name, body }: Element): unknown =>
    NESTED.includes(name) && depth < MAX_DEPTH ? fieldsIn(body, depth + 1) : body.trim();
  const fields = elements.filter(({ name }) => name !== 'file').map((it) => [it.name, valueOf(it)]);
  const files = elements.filter(({ name }) => name === 'file').map(valueOf);
  return Object.fromEntries(files.length > 0 ? [...fields, ['file', files]] : fields) as JsonObject;
}

/** Returns the elements of a reply that are named like a tool, skipping those inside thinking. */
export function xmlCallsIn(text: string): { tool: string; args: JsonObject }[] {
  return elementsIn(text, (name) => name.includes('_') || name === 'thinking' || name === 'think')
    .filter(({ name }) => name.includes('_'))
    .map(({ name, body }) => ({ tool: name, args: fieldsIn(body, 0) }));
}
