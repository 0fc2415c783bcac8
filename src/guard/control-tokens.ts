import { MarkdownPosition } from './markdown-position';

/** Only tokens that end a turn or a section. Those inside a call that was not recovered stay with it. */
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
 * Removes the tokens of a chat template that have leaked at the start or the end of a reply's text. One
 * within the text, in code, or that stands as a word of a sentence is the model's to write.
 */
export class EdgeTokens {
  private readonly position = new MarkdownPosition();
  /** The last two characters that were given out, or nothing while all has been space. */
  private last = '';
  /** Tokens and space that no text has followed yet. */
  private run = '';
  /** What could be the start of a token. */
  private partial = '';

  /** Gives the text that is sure to stay. */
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

  /** Gives what is left of the text at its end. */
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
