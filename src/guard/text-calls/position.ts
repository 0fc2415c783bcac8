import { MarkdownPosition } from '../markdown-position';
import { BARE_ENDS, THOUGHTS, type Thought } from './thoughts';

const KEPT_LENGTH = 200;
const TOKEN = /<[|｜][\w▁]{1,30}[|｜]>/g;

/** Follows a reply's text far enough to tell a thought from the answer, and prose from code. */
export class ReplyPosition {
  markdown = new MarkdownPosition();
  /** The end of the text since the last thought, from its first character that is no space. */
  before = '';
  /** The thought that the text has opened and not yet closed. */
  thought: Thought | undefined;
  /** The start of that text. */
  private head = '';

  /** The text since the last thought has more than calls, space and a template's tokens. */
  get hasWords(): boolean {
    return this.head.length >= KEPT_LENGTH || this.head.replace(TOKEN, '').trim() !== '';
  }

  /** The tags that would end a thought here. In one that is open, code does not hide them. */
  get thoughtEnds(): readonly string[] {
    return this.thought?.ends ?? (this.markdown.isInCode ? [] : BARE_ENDS);
  }

  advance(text: string): void {
    this.markdown.advance(text);
    this.note(text);
  }

  /** For markup, whose backticks are no Markdown. */
  note(text: string): void {
    const piece = this.before === '' ? text.trimStart() : text;
    this.before = (this.before + piece.slice(-KEPT_LENGTH)).slice(-KEPT_LENGTH);
    if (this.head.length >= KEPT_LENGTH) return;
    const head = (this.head += piece.slice(0, KEPT_LENGTH));
    this.thought ??= THOUGHTS.find(({ starts }) => starts.some((it) => head.startsWith(it)));
  }

  /** For calls that are taken out of the text. No thought opens after them. */
  passCalls(): void {
    this.markdown.advance('\n');
    if (this.head === '') this.head = '\n';
  }

  /** Steps over the tag that ends a thought, if one stands there, and gives its length. */
  passThoughtEnd(text: string, at: number): number {
    const tag = this.thoughtEnds.find((it) => text.startsWith(it, at));
    if (!tag) return 0;
    this.markdown = new MarkdownPosition();
    [this.before, this.head, this.thought] = ['', '', undefined];
    return tag.length;
  }
}
