import { asObjects, asText } from '../../util/fields';

/** Returns the text of a message's content, which Mistral sends as a list of parts. */
export function contentText(content: unknown): string {
  return (
    asText(content) ||
    asObjects(content)
      .map(({ text }) => asText(text))
      .join('')
  );
}
