import { execAt } from '../../../util/match';
import type { Reading } from '../literal-calls';
import { literal } from '../literal-format';

const HEAD = /call:([\w.:-]{1,200})(?=\{)/y;
const QUOTE = /<\|"\|>|<escape>/g;
const STRUCTURE = /<\|"\|>|<escape>|[{}]|<(?:tool_call\||end_function_call)>/g;
/** The first key whose value is not a number, a constant, a list or an object. */
const KEY_OF_TEXT = /[{,]\s*\w+:(?!\s*(?:-?[\d.]+|true|false|null)\s*,|\s*[[{])/;

/** `<|tool_call>call:N{K:<|"|>V<|"|>}<tool_call|>`. FunctionGemma has other tokens for the same. */
export const gemma = literal({
  name: 'Gemma',
  openers: ['<|tool_call>', '<start_function_call>'],
  closer: /<tool_call\|>|<end_function_call>/y,
  read,
});

/** Nothing is escaped between the quote tokens, so each string is written as JSON here. */
function read(text: string, start: number): Reading | undefined {
  const head = execAt(HEAD, text, start);
  if (!head) return undefined;
  const name = head[1] ?? '';
  let [args, at, depth] = ['', start + head[0].length, 0];
  for (let token; (token = execAt(STRUCTURE, text, at));) {
    const before = text.slice(at, token.index);
    at = token.index + token[0].length;
    if (token[0] === '{' || token[0] === '}') {
      args += before + token[0];
      depth += token[0] === '{' ? 1 : -1;
      if (depth === 0) return { calls: [{ name, args }], end: at };
    } else if (!execAt(QUOTE, token[0], 0)) break;
    else if (/[:,[]\s*$/.test(before)) {
      const close = execAt(QUOTE, text, at);
      if (!close) break;
      args += before + JSON.stringify(text.slice(at, close.index));
      at = close.index + close[0].length;
    } else {
      // The opening token is missing.
      const key = KEY_OF_TEXT.exec(args.slice(-1) + before);
      if (!key) break;
      const from = key.index + key[0].length - 1;
      args += before.slice(0, from) + JSON.stringify(before.slice(from));
    }
  }
  return { attempt: name };
}
