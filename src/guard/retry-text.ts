import { MarkdownPosition } from './markdown-position';

/** Shows a round's text across its attempts, leaving out what a retry only repeats. */
export class RetryText {
  private readonly earlier: string[] = [];
  private current = '';
  /** The earlier texts that the current text has matched so far. */
  private followed: readonly string[] = [];
  private held = '';
  private shown = '';

  constructor(private readonly onText: (text: string) => void) {}

  get text(): string {
    return this.shown;
  }

  startAttempt(): void {
    if (this.current.trim() !== '') this.earlier.push(this.current.trim());
    [this.current, this.held, this.followed] = ['', '', this.earlier];
  }

  add(chunk: string): void {
    this.current += chunk;
    if (this.followed.length === 0) return this.show(chunk);
    const text = this.held === '' ? chunk.trimStart() : chunk;
    const at = this.held.length;
    this.held += text;
    const repeated = this.followed.find((it) =>
      text.startsWith(it.slice(at, at + text.length + 1)),
    );
    this.followed = this.followed.filter((it) => it.startsWith(text, at));
    if (this.followed.length > 0) return;
    // The text either repeats a whole earlier text and continues, or is different.
    this.show(repeated ? this.held.slice(repeated.length) : paragraphBreak(this.shown) + this.held);
  }

  note(sentence: string): void {
    this.show(noteText(sentence, this.shown));
  }

  private show(text: string): void {
    this.shown += text;
    this.onText(text);
  }
}

/** Formats a note from Toolmend as a paragraph after the preceding text. */
export function noteText(sentence: string, before: string): string {
  return `${paragraphBreak(before)}**Toolmend:** ${sentence}`;
}

/** Returns the separator that starts a new paragraph, closing any code block left open. */
function paragraphBreak(before: string): string {
  if (before === '') return '';
  const lineEnd = before.endsWith('\n') ? '' : '\n';
  const position = new MarkdownPosition();
  position.advance(before + lineEnd);
  return position.closingFence ? `${lineEnd}${position.closingFence}\n\n` : '\n\n';
}
