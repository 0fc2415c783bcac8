import type { Tool } from '../../engine/types';
import { execAt } from '../../util/match';
import { readHead } from './attempt';
import { startsWithMarker } from './lost-call';
import { ReplyPosition } from './position';
import { NEXT_PLACE } from './scan';
import { couldStartUnmarked } from './unmarked';

/** How much text is needed to recognize the start of a call. */
const START_LENGTH = 250;
/** Matches prose after an opening tag or name, where a call would have markup or an attribute. */
const PROSE =
  /^(?:(?:<<?[^<>\n]*>>?|\[\w+\])(?!assistant)\s*[\p{L}\d.,;:)'"`-]+[ \t]+(?:`|[\p{L}\d]+[^\p{L}\d=])|(?!call:|default_api:)[\w.-]+:\d*\s*[^\s<\d]|to=(?!f|$))/u;

/**
 * Matches an unfinished tag, which may become the marker of a format that Toolmend does not know.
 */
const UNFINISHED_TAG = /^<[^<>\s]{0,40}$/;

/** Lets text through up to the first place that starts like a call, and holds it from there on. */
export class CallWatcher {
  held = '';
  /** True once the held text looks like a call, rather than being too short to tell. */
  isHolding = false;
  readonly position = new ReplyPosition();

  constructor(
    private readonly tools: readonly Tool[],
    private readonly openers: readonly string[],
  ) {}

  /** Reads a chunk and returns the text that is certainly not part of a call. */
  read(chunk: string): string {
    const isSettled = this.isHolding && this.held.length >= START_LENGTH;
    const text = (this.held += chunk);
    if (isSettled) return '';
    const { position } = this;
    let at = 0;
    while (at < text.length && !this.couldStartCall(text.slice(at, at + START_LENGTH))) {
      const tagEnd = at + position.passThoughtEnd(text, at);
      const next = position.before !== '' || text[at]?.trim() ? NEXT_PLACE : /\S/g;
      const end = tagEnd > at ? tagEnd : (execAt(next, text, at + 1)?.index ?? text.length);
      position.advance(text.slice(tagEnd, end));
      at = end;
    }
    this.held = text.slice(at);
    return text.slice(0, at);
  }

  private couldStartCall(start: string): boolean {
    const { markdown, before, thoughtEnds } = this.position;
    this.isHolding = false;
    if (thoughtEnds.some((it) => it.length > start.length && it.startsWith(start))) return true;
    if (/^\s/.test(start) || markdown.isInCode) return false;
    if (before === '' && couldStartUnmarked(start, this.tools)) {
      this.isHolding = start.length >= 20;
      return true;
    }
    if (!markdown.isInProse || !(markdown.isAtLineStart || '<[]'.includes(start.charAt(0))))
      return false;
    this.isHolding =
      (this.openers.some((it) => start.startsWith(it)) || startsWithMarker(start)) &&
      (!PROSE.test(start) || readHead(start, 0, this.tools) !== undefined);
    return (
      this.isHolding ||
      UNFINISHED_TAG.test(start) ||
      this.openers.some((it) => it.startsWith(start))
    );
  }
}
