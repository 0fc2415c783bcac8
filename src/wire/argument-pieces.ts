import { BracketDepth } from '../util/brackets';
import { isObject, jsonEqual, parseIfText, parseJson } from '../util/json';

const MAX_EMPTY_LENGTH = 100;

/**
 * Collects one call's arguments. They should be pieces of a text, but servers also send a whole
 * object, growing snapshots, or the pieces and then a summary of them.
 */
export class ArgumentPieces {
  size = 0;
  private readonly pieces: string[] = [];
  private readonly brackets = new BracketDepth();
  private object: object | undefined;
  /** True if each piece so far has begun with the previous one. */
  private isGrowing = true;

  add(piece: unknown): void {
    if (typeof piece === 'object' && piece !== null) {
      if (!this.object || Object.keys(piece).length > 0) this.object = piece;
    } else if (typeof piece === 'string' && piece !== '') {
      // Gateways pass on the placeholder that Anthropic starts each call with.
      if (this.pieces.length === 1 && this.pieces[0] === '{}' && /^\s*\{/.test(piece))
        this.pieces.pop();
      this.brackets.read(piece);
      this.isGrowing &&= piece.startsWith(this.pieces.at(-1) ?? '');
      this.size = this.isGrowing ? piece.length : this.size + piece.length;
      this.pieces.push(piece);
    }
  }

  get isEmpty(): boolean {
    if (this.size > MAX_EMPTY_LENGTH) return false;
    const args = this.value(false);
    return typeof args === 'string'
      ? /^\s*(?:\{\s*\})?\s*$/.test(args)
      : Object.keys(args).length === 0;
  }

  get isComplete(): boolean {
    // Some streams check this after every piece, so avoid parsing the whole text when possible.
    if (this.pieces.length > 0 && !this.brackets.isClosed && !this.isGrowing) return false;
    const args = this.value(false);
    return (
      typeof args !== 'string' || (args.trimEnd().endsWith('}') && parseJson(args) !== undefined)
    );
  }

  /** Whether `piece` only repeats what has been collected. */
  isRepeatedBy(piece: unknown): boolean {
    const parsed = decode(this.value(false));
    return isObject(parsed) && jsonEqual(parsed, decode(piece));
  }

  value(isCutOff: boolean): string | object {
    const { pieces, object } = this;
    const text = pieces.join('');
    const last = pieces.at(-1) ?? '';
    if (object && (text === '' || (text === '{}' && Object.keys(object).length > 0))) return object;
    if (pieces.length < 2 || parseJson(text) !== undefined) return text;
    // In a reply that was cut, `{"a":` and `{"a":1}` are as likely to be pieces as snapshots.
    if (this.isGrowing && !(isCutOff && pieces.length === 2 && pieces[0] !== last)) return last;
    const earlier = text.slice(0, -last.length);
    const parsed = parseJson(earlier);
    return isObject(parsed) && jsonEqual(parsed, decode(last)) ? earlier : text;
  }
}

/** Parses arguments that may have been JSON-encoded up to twice. */
function decode(args: unknown): unknown {
  return parseIfText(parseIfText(args));
}
