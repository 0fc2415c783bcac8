import { asObject, asText } from '../util/fields';

const READING = new Set(
  'read view get list ls search grep glob find fetch cat show todo todos'.split(' '),
);
const WRITING = new Set(
  'write create replace edit set update delete remove move rename add apply insert run'.split(' '),
);
const COMMAND_KEYS = ['command', 'commands', 'cmd', 'script'];

/** Whether a tool only reads, judging by its name. If in doubt, it counts as changing something. */
export function onlyReads(tool: string): boolean {
  const words = tool.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map((it) => it.toLowerCase());
  return words.some((it) => READING.has(it)) && !words.some((it) => WRITING.has(it));
}

export function isCommand(input: unknown): boolean {
  const fields = asObject(input);
  return COMMAND_KEYS.some((key) => key in fields && !isPatch(asText(fields[key])));
}

/** Whether a call has a flag such as `run_in_background`, `isBackground` or `mode: "async"`. */
export function runsInBackground(input: unknown): boolean {
  return Object.entries(asObject(input)).some(([key, value]) =>
    key === 'mode'
      ? value === 'async' || value === 'background'
      : value === true && /background|detach/i.test(key),
  );
}

/** Codex edits through its shell tool, with a command that is nothing but a patch. */
function isPatch(command: string): boolean {
  return /^apply_patch\s*<</.test(command) && /\n\*\*\* End Patch\n\w+$/.test(command.trimEnd());
}
