import { execAt } from '../../../util/match';
import { NAME_LINE, readJsonCalls, readKeyedCalls, readNamedObject } from '../literal-calls';
import { literal } from '../literal-format';
import { readPythonCalls } from '../python-calls';

// Markers that are followed by JSON, by Python's calls, or by either.

const readEither: typeof readJsonCalls = (text, at) =>
  readJsonCalls(text, at) ?? readKeyedCalls(text, at) ?? readPythonCalls(text, at);

/** Models also write the opening tag in place of the closing one. */
const HERMES_END = /[\s}`]{0,100}(?:<\/?tool_call>|[;,]?\s{0,100}\{)/y;

export const hermes = literal({
  name: 'Hermes',
  openers: ['<tool_call>', '<tool_calls>'],
  closer: /<\/tool_calls?>/y,
  read(text, at) {
    const reading = readEither(text, at) ?? readNamedObject(NAME_LINE, text, at);
    if (reading && 'attempt' in reading && text[at] !== '{') return reading;
    // If the braces do not end at the closing tag, they were misread, so the tag marks the end.
    const isClosed = reading && 'end' in reading && execAt(HERMES_END, text, reading.end);
    return isClosed || !text.includes('</tool_call>', at) ? reading : undefined;
  },
});

/** Granite's format. Phi-4-mini also uses the second opener, and adds a closing tag. */
export const granite = literal({
  name: 'Granite',
  openers: ['<function_call>', '<|tool_call|>'],
  closer: /<\/function_call>|<\|\/tool_call\|>/y,
  read: readJsonCalls,
});

export const llama = literal({ name: 'Llama', openers: ['<|python_tag|>'], read: readEither });

export const gorilla = literal({ name: 'Gorilla', openers: ['<<function>>'], read: readEither });

export const command = literal({
  name: 'Command',
  openers: ['<|START_ACTION|>'],
  closer: /<\|END_ACTION\|>/y,
  read: readJsonCalls,
});

export const lfm = literal({
  name: 'LFM',
  openers: ['<|tool_call_start|>'],
  closer: /<\|tool_call_end\|>/y,
  read: readEither,
});

export const olmo = literal({
  name: 'OLMo',
  openers: ['<function_calls>'],
  closer: /<\/function_calls>/y,
  read: readEither,
});

const MISTRAL_HEAD = /([\w.-]{1,200})(?:\[CALL_ID\]\w{1,40})?\s*(?:\[ARGS\]|(?=\{))/y;

/** `[TOOL_CALLS]N[ARGS]{…}`. Older Mistral models write a list of calls instead. */
export const mistral = literal({
  name: 'Mistral',
  openers: ['[TOOL_CALLS]'],
  read: (text, at) => readNamedObject(MISTRAL_HEAD, text, at) ?? readJsonCalls(text, at),
});

export const longcat = literal({
  name: 'LongCat',
  openers: ['<longcat_tool_call>'],
  closer: /<\/longcat_tool_call>/y,
  read: readJsonCalls,
});
