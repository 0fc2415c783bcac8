import { MarkdownPosition } from '../markdown-position';
import { BARE_ENDS, THOUGHTS, type Thought } from './thoughts';

const KEPT_LENGTH = 200;
const TOKEN = /<[|｜][\w▁]{1,30}[|｜]>/g;

/** Follows a reply's text far enough to tell a thought from the answer, and prose from code. */
export class ReplyPosition {
  markdown = new MarkdownPosition();
  /** The tail of the text since the last thought, ignoring that text's leading whitespace. */
  before = '';
  /** The thought that the text has opened and not yet closed. */
  thought: Thought | undefined;
  /** The start of the text since the last thought. */
  private head = '';

  /**
   * True if the text since the last thought has more than calls, whitespace and template tokens.
   */
  get hasWords(): boolean {
    return this.head.length >= KEPT_LENGTH || this.head.replace(TOKEN, '').trim() !== '';
  }

  /** The tags that would end a thought here. Inside an open thought, they count even in code. */
  get thoughtEnds(): readonly string[] {
    return this.thought?.ends ?? (this.markdown.isInCode ? [] : BARE_ENDS);
  }

  advance(text: string): void {
    this.markdown.advance(text);
    this.note(text);
  }

  /**
   * Records text without parsing it as Markdown. Use it for markup, where backticks mean nothing.
   */
  note(text: string): void {
    const piece = this.before === '' ? text.trimStart() : text;
    this.before = (this.before + piece.slice(-KEPT_LENGTH)).slice(-KEPT_LENGTH);
    if (this.head.length >= KEPT_LENGTH) return;
    const head = (this.head += piece.slice(0, KEPT_LENGTH));
    this.thought ??= THOUGHTS.find(({ starts }) => starts.some((it) => head.startsWith(it)));
  }

  /** Steps over calls that are extracted from the text. No thought can open after them. */
  passCalls(): void {
    this.markdown.advance('\n');
    if (this.head === '') this.head = '\n';
  }

  /** Steps over a tag that ends a thought and returns its length, or 0 if there is none. */
  passThoughtEnd(text: string, at: number): number {
    const tag = this.thoughtEnds.find((it) => text.startsWith(it, at));
    if (!tag) return 0;
    this.markdown = new MarkdownPosition();
    [this.before, this.head, this.thought] = ['', '', undefined];
    return tag.length;
  }
}
