import type { Tool } from '../../../engine/types';
import { findTool } from '../../../tools/misspelt-names';
import { isObject, parseJson } from '../../../util/json';
import { execAt, skipSpace } from '../../../util/match';
import { countOf } from '../../../util/text';
import { declaresAll } from '../declared-keys';
import type { LeakFormat } from '../format';
import type { Reading } from '../literal-calls';
import { literal } from '../literal-format';
import { toJson, type Parameter } from '../parameters';

const HEAD = /(?:call:|(?=default_api:))([\w.:-]{1,200})(?=\{)/y;
const QUOTE = /<\|"\|>|<escape>|<ctrl46>/g;
const STRUCTURE = /<\|"\|>|<escape>|<ctrl46>|[{}]|<(?:tool_call\||end_function_call)>/g;
/** Matches the first key whose value is not a number, a constant, a list or an object. */
const KEY_OF_TEXT = /[{,]\s*\w+:(?!\s*(?:-?[\d.]+|true|false|null)\s*,|\s*[[{])/;

/** `<|tool_call>call:N{K:<|"|>V<|"|>}<tool_call|>`. FunctionGemma has other tokens for the same. */
export const gemma = literal({
  name: 'Gemma',
  openers: ['<|tool_call>', '<start_function_call>'],
  closer: /<tool_call\|>|<end_function_call>/y,
  read,
});

const PREFIXES = ['call:', 'default_api:', 'call:default_api:'];
const NEXT_CALL = /\}\s*(?=(?:call|default_api):[\w.:-]{1,200}\{)/g;
const withQuotes = literal({ name: 'Gemma', openers: [], read });

/** Gemma's format after a server has dropped the tokens, as happens with Gemini: `call:N{K:V}`. */
export const bareGemma: LeakFormat = {
  openers: (toolNames) => toolNames.flatMap((name) => PREFIXES.map((it) => `${it}${name}{`)),
  readRun(text, from, tools) {
    const at = skipSpace(text, from);
    const [head, name = ''] = execAt(HEAD, text, at) ?? [];
    const tool = head && findTool(name, tools);
    if (!tool) return undefined;
    // Without quotes, any brace but the last may be part of a value.
    const close = execAt(NEXT_CALL, text, at)?.index ?? text.lastIndexOf('}');
    const body = text.slice(at + head.length + 1, close < at ? undefined : close);
    if (execAt(QUOTE, body, 0)) return withQuotes.readRun(text, at, tools);
    const args = close < at ? undefined : readBareFields(body, tool);
    const leak = {
      format: 'Gemma',
      isCut: close < at,
      ...(args === undefined && { isUnreadable: true }),
    };
    return {
      calls: [{ id: '', name: tool.name, args: args ?? body, leak }],
      end: close < at ? text.length : close + 1,
    };
  },
};

/** Reads unquoted fields as JSON text. Returns undefined if the end of any value is ambiguous. */
function readBareFields(body: string, tool: Tool): string | undefined {
  if (body.trim() === '' || isObject(parseJson(`{${body}}`))) return `{${body}}`;
  const [before, ...parts] = body.split(/(?:^|,)\s{0,8}(\w{1,100}):(?!\/\/)/);
  const keys = parts.filter((_, at) => at % 2 === 0);
  if (before !== '' || !declaresAll(tool, keys) || new Set(keys).size < keys.length)
    return undefined;
  const fields = keys.map((key, at) => ({ key, text: parts[2 * at + 1] ?? '' }));
  const isDoubtful = ({ text }: Parameter): boolean =>
    (/^\s*[[{"']/.test(text) && parseJson(text) === undefined) ||
    countOf(text, '{') !== countOf(text, '}');
  const unquoted = ({ key, text }: Parameter): Parameter => {
    const value = parseJson(text);
    return typeof value === 'string'
      ? { key, text: value, isString: true }
      : { key, text, isPadded: text !== text.trim() };
  };
  return fields.some(isDoubtful) ? undefined : toJson(fields.map(unquoted), tool);
}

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
