import { asObject, asText } from '../util/fields';
import { isList, parseIfText } from '../util/json';
import { quoteForSh } from '../util/shell-quotes';
import { copyOf, shortenMiddle } from '../util/text';
import type { CallRecord } from './call';

const MAX_LENGTH = 4000;
const SHELL_TOOL = /bash|shell|terminal|exec|(?<!slash|vscode_)command|process|^run$|^cmd$/i;

const quoted = (word: string): string => (/^[\w./=:-]+$/.test(word) ? word : quoteForSh(word));

/** The command line of a call to a shell. Of a long one, the start and the end. */
export function commandIn(tool: string, args: string | object): string | undefined {
  if (!SHELL_TOOL.test(tool)) return undefined;
  const { command, cmd, commandLine } = asObject(parseIfText(args));
  const given = command ?? cmd ?? commandLine;
  const text = isList(given) ? given.map(asText).map(quoted).join(' ') : asText(given);
  return text.length > MAX_LENGTH
    ? copyOf(shortenMiddle(text, MAX_LENGTH, '\n'))
    : text || undefined;
}

/** As it ran, after any repair. */
export function commandOfRecord({ tool, raw, input }: CallRecord): string | undefined {
  return commandIn(tool, input ?? raw);
}
