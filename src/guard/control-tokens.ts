import { MarkdownPosition } from './markdown-position';

/** The tokens that end a turn or a section. Tokens inside an unrecovered call are left in place. */
const TOKENS = [
  ...[
    'im_end',
    'im_start',
    'endoftext',
    'end_of_text',
    'eot_id',
    'eom_id',
    'end',
    'return',
    'call',
    'user',
    'assistant',
    'observation',
    'tool_calls_section_end',
    'end_of_msg',
  ].map((name) => `<|${name}|>`),
  '<｜end▁of▁sentence｜>',
  '<｜begin▁of▁sentence｜>',
  '<｜tool▁calls▁end｜>',
  '<end_of_turn>',
  '<turn|>',
  '<|open|>response<|sep|>',
  '<|close|>response<|sep|>',
  '<|close|>message<|sep|>',
  ']<]minimax[>[',
];

const LONGEST = Math.max(...TOKENS.map(({ length }) => length));
const TOKEN_START = /<|\](?=<|$)/g;

/**
 * Removes chat template tokens that have leaked at the start or end of a reply's text. It keeps a
 * token in the middle of the text, in code, or used as a word in a sentence.
 */
export class EdgeTokens {
  private readonly position = new MarkdownPosition();
  /** The last two characters emitted. Empty while there has been only whitespace. */
  private last = '';
  /** Pending tokens and whitespace that no text has followed yet. */
  private run = '';
  /** Pending text that could be the start of a token. */
  private partial = '';

  /** Reads a chunk and returns the text that is certain to be kept. */
  read(chunk: string): string {
    const text = this.partial + chunk;
    let [kept, from] = ['', 0];
    this.partial = '';
    for (const { index } of text.matchAll(TOKEN_START)) {
      if (index < from) continue;
      const rest = text.slice(index, index + LONGEST);
      const token = TOKENS.find((it) => rest.startsWith(it));
      if (!token && !TOKENS.some((it) => it.startsWith(rest))) continue;
      kept += this.pass(text.slice(from, index));
      if (!token) {
        this.partial = rest;
        return kept;
      }
      if (this.run === '' && this.isInSentence) kept += this.pass(token);
      else this.run += token;
      from = index + token.length;
    }
    return kept + this.pass(text.slice(from));
  }

  /** Returns the remaining text when the reply ends. */
  end(): string {
    const rest = this.pass(this.partial);
    [this.run, this.partial] = ['', ''];
    return rest;
  }

  private get isInSentence(): boolean {
    return this.position.isInCode || /^[^\s.!?。！？] $/.test(this.last);
  }

  private pass(text: string): string {
    if (text === '') return '';
    if (this.run !== '' && text.trim() === '') {
      this.run += text;
      return '';
    }
    const isLeading = this.last === '' && !/[>[] +$/.test(this.run + /^ */.exec(text)?.[0]);
    const given = isLeading && this.run !== '' ? text.trimStart() : this.run + text;
    this.run = '';
    this.position.advance(given);
    if (this.last !== '' || given.trim() !== '') this.last = (this.last + given).slice(-2);
    return given;
  }
}
