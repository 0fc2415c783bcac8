import { asText } from '../engine/fields';
import { isList, isObject } from '../engine/json';

/** The text of a prompt-tsx tree, in which Copilot's own tools answer. */
export function textOfElement(element: unknown): string {
  if (isList(element)) return element.map(textOfElement).join('');
  if (!isObject(element)) return asText(element);
  const { text, lineBreakBefore, node, children } = element;
  return (lineBreakBefore ? '\n' : '') + asText(text) + textOfElement(node ?? children);
}
