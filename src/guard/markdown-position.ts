const FENCE = /^(\s*(?:(?:[-*>]|\d+[.)])\s+)*)(`{3,}|~{3,})(.*)$/;
/** How much of a line's start is kept, which is enough to recognize a fence or an indent. */
const KEPT_LENGTH = 200;

/** Follows streamed Markdown far enough to tell whether the next character is quoted as code. */
export class MarkdownPosition {
  private fence: string | undefined;
  /** The text before the fence on its line, as in a list or a quotation. */
  private fencePrefix = '';
  private line = '';
  /** How many backticks opened the code span, and how many have just been read. */
  private span = 0;
  private run = 0;

  get isInCode(): boolean {
    return this.fence !== undefined || this.spanAfterRun > 0;
  }

  /** True outside code, indented code lines and block quotations. */
  get isInProse(): boolean {
    return !this.isInCode && !/^(?: {4}|\t| *>)/.test(this.line);
  }

  /** True at the start of a line outside a fence. Four spaces would make the line a code block. */
  get isAtLineStart(): boolean {
    return this.fence === undefined && /^ {0,3}$/.test(this.line);
  }

  /** The line that would close the open fence, within the same list item or quotation. */
  get closingFence(): string | undefined {
    return this.fence && this.fencePrefix.replace(/[^\s>]/g, ' ') + this.fence;
  }

  advance(text: string): void {
    let from = 0;
    for (let end; (end = text.indexOf('\n', from)) >= 0; from = end + 1) {
      this.extendLine(text.slice(from, end));
      this.endLine();
    }
    this.extendLine(text.slice(from));
  }

  private extendLine(part: string): void {
    if (this.line.length < KEPT_LENGTH) this.line += part.slice(0, KEPT_LENGTH);
    // This is the fast path: most text neither contains a backtick nor follows one.
    if (this.run === 0 && !part.includes('`')) return;
    for (const [piece] of part.matchAll(/`+|[^`]+/g)) {
      if (piece.startsWith('`')) this.run += piece.length;
      else [this.span, this.run] = [this.spanAfterRun, 0];
    }
  }

  /** Only a run of the same length closes a span. */
  private get spanAfterRun(): number {
    return this.run === this.span ? 0 : this.span || this.run;
  }

  private endLine(): void {
    const [, prefix = '', marker, rest = ''] = FENCE.exec(this.line.trimEnd()) ?? [];
    if (this.fence === undefined)
      [this.fence, this.fencePrefix] = [rest.includes('`') ? undefined : marker, prefix];
    else if (marker?.startsWith(this.fence) && rest === '') this.fence = undefined;
    this.line = '';
    [this.span, this.run] = [0, 0];
  }
}
