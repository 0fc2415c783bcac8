import type { LeakFormat } from '../format';

const DIGITS = '0123456789'.split('');

/** `<|tool_call_begin|>functions.N:0<|tool_call_argument_begin|>{…}<|tool_call_end|>`, or that without its first tokens. */
export const kimi: LeakFormat = {
  name: 'Kimi K2',
  openers: (toolNames) => [
    '<|tool_call',
    ...toolNames.flatMap((name) => [
      `functions.${name}:`,
      ...DIGITS.map((digit) => `${name}:${digit}`),
    ]),
  ],
  wrapper: /<\|tool_calls_section_(?:begin|end)\|>/y,
  start:
    /(?:<\|tool_call_begin\|>\s*)?(?:functions\.)?([\w.-]{1,200}):\d+\s*<\|tool_call_argument_begin\|>/y,
  end: /<\|tool_call_end\|>|<\|tool_calls_section_end\|>/g,
  read: (body) => body.trim(),
};
