import type { LeakFormat } from '../format';
import { tagged } from '../tagged';

const DIGITS = '0123456789'.split('');
const ARGUMENTS_START = '<|tool_call_argument_begin|>';
const CALL_ID = /([\w.-]+)(:\d+)$/;
const MAX_ID_LENGTH = 200;

/**
 * `<|tool_call_begin|>functions.N:0<|tool_call_argument_begin|>{…}<|tool_call_end|>`. The first
 * tokens may be missing.
 */
const tags = tagged({
  name: 'Kimi K2',
  openers: (toolNames) => [
    '<|tool_call',
    ...toolNames.flatMap((name) => [
      `functions.${name}:`,
      ...DIGITS.map((digit) => `${name}:${digit}`),
    ]),
  ],
  wrapper: /<\|tool_calls_section_(?:begin|end)\|>/y,
  // The second form is an id that has lost its punctuation.
  start:
    /(?:(?:<\|tool_call_begin\|>\s*)?(?:functions\.)?([\w.-]{1,200}):\d+|<\|tool_call_begin\|>\s*([\w.-]{1,200}))\s*<\|tool_call_argument_begin\|>/y,
  idOf: (start, { name }) =>
    `functions.${name}:${/(?<!\d)\d{1,6}(?=\s*<[^<]*$)/.exec(start)?.[0] ?? 0}`,
  end: /<\|tool_call_end\|>|<\|tool_calls_section_end\|>/g,
  read: (body) => body.trim(),
});

/**
 * Kimi's format. Nothing marks where a bare name begins in mid-line, so the name is read backwards
 * from the token after it.
 */
export const kimi: LeakFormat = {
  ...tags,
  readRun(text, at, tools) {
    if (!text.startsWith(ARGUMENTS_START, at)) return tags.readRun(text, at, tools);
    const [, word = '', index = ''] =
      CALL_ID.exec(text.slice(Math.max(0, at - MAX_ID_LENGTH), at)) ?? [];
    // The name may be glued to a full stop.
    const [tool, rival] = tools.filter(({ name }) => `.${word}`.endsWith(`.${name}`));
    if (!tool || rival) return undefined;
    return tags.readRun(text, at - tool.name.length - index.length, tools);
  },
};
