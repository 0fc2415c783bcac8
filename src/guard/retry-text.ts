import { MarkdownPosition } from './markdown-position';

/** Shows a round's text across its attempts, without what a retry only says again. */
export class RetryText {
  private readonly earlier: string[] = [];
  private current = '';
  /** Those of the earlier texts that the current one has followed so far. */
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
    // All of an earlier text and then more, or something else.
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

/** Toolmend's own words, set apart from the text that came before them. */
export function noteText(sentence: string, before: string): string {
  return `${paragraphBreak(before)}**Toolmend:** ${sentence}`;
}

/** What starts a new paragraph after this text, which may break off inside a code block. */
function paragraphBreak(before: string): string {
  if (before === '') return '';
  const lineEnd = before.endsWith('\n') ? '' : '\n';
  const position = new MarkdownPosition();
  position.advance(before + lineEnd);
  return position.closingFence ? `${lineEnd}${position.closingFence}\n\n` : '\n\n';
}
