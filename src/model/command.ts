import { asObject, asText } from '../util/fields';
import { isList, parseIfText } from '../util/json';
import { quoteForSh } from '../util/shell-quotes';
import { copyOf, shortenMiddle } from '../util/text';
import type { CallRecord } from './call';

const MAX_LENGTH = 4000;
const SHELL_TOOL = /bash|shell|terminal|exec|(?<!slash|vscode_)command|process|^run$|^cmd$/i;

const quoted = (word: string): string => (/^[\w./=:-]+$/.test(word) ? word : quoteForSh(word));

function lineOf(command: unknown): string {
  return isList(command) ? command.map(asText).map(quoted).join(' ') : asText(command);
}

/** Returns the command line of a shell call. A long one is shortened to its start and end. */
export function commandIn(tool: string, args: string | object): string | undefined {
  if (!SHELL_TOOL.test(tool)) return undefined;
  const { command, cmd, commandLine, commands } = asObject(parseIfText(args));
  const given = command ?? cmd ?? commandLine;
  // Cline takes a list of commands, and the call fails if any of them does.
  const text =
    given === undefined
      ? [commands].flat().map(lineOf).filter(Boolean).join(' && ')
      : lineOf(given);
  return text.length > MAX_LENGTH
    ? copyOf(shortenMiddle(text, MAX_LENGTH, '\n'))
    : text || undefined;
}

/** Returns a record's command line as it ran, after any repair. */
export function commandOfRecord({ tool, raw, input }: CallRecord): string | undefined {
  return commandIn(tool, input ?? raw);
}
