import { reasonOf } from '../model/reason';
import { commandOf, targetOf, type Summary } from '../model/summary';
import type { Target } from '../model/target';
import { shorten } from '../util/text';
import { REASONS } from './causes';
import { statusOf } from './status';
import { outcomeWord, resultWord } from './wording';

const MAX_TEXT_LENGTH = 40;
const MAX_ERROR_LENGTH = 100;
const MAX_TOOL_LENGTH = 9;
const VERB =
  /^(?:read|write|create|edit|replace|insert|patch|delete|move|run|exec|list|grep|search|find|fetch|get|update)$/i;
/** Matches the prefix that agents put before nearly every command, which adds no information. */
const COMMAND_PREFIX = /^(?:(?:\S*\/)?(?:ba|z)?sh -l?c )?(?:cd (?:"[^"]*"|\S+) *(?:&&|;) *)?/;

/** Labels that are shorter than a cause's own name, or more informative than "refused". */
const BRIEF_CAUSES = new Map([
  ['edit-not-found', 'no match'],
  ['command-failed', 'failed'],
  ['edit-not-unique', 'not unique'],
  ['not-read-first', 'not read first'],
  ['changed-since-read', 'file changed'],
  ['truncated', 'cut off'],
  ['truncated-and-illegal', 'cut off'],
  ['illegal-characters', 'bad escapes'],
  ['malformed', 'not JSON'],
  ['missing', 'field missing'],
  ['mismatch', 'wrong value'],
  ['unknown-tool', 'no such tool'],
]);

/** The text of a row. A narrow row is cut at its end, so the cause and the target come first. */
export interface RowText {
  /** One word of the tool's name, for when the label shows a target instead of the tool. */
  readonly briefTool?: string | undefined;
  readonly label: string;
  readonly details: readonly string[];
}

export function rowTextOf(call: Summary, word = causeWord(call)): RowText {
  const { tool, outcome, isRepeated } = call;
  const target = targetOf(call);
  const brief = target && briefTargetText(target);
  const verdict = outcomeWord(call);
  return {
    briefTool: brief ? briefToolName(tool) : undefined,
    label: `${word}: ${brief || tool || '(no name)'}`,
    details: [
      call.errorLine && commandOf(call) !== undefined
        ? shorten(call.errorLine, MAX_ERROR_LENGTH)
        : '',
      call.source === 'demo' ? 'demo' : '',
      call.source === 'doctor' && !word.includes('test') ? 'test' : '',
      call.warnings?.join(', ') ?? '',
      isRepeated ? 'repeated' : '',
      brief ? tool : '',
      outcome === 'repaired' && !word.includes(verdict) ? verdict : '',
      target?.kind === 'path' && brief !== targetText(target) ? shortTargetText(target) : '',
    ].filter(Boolean),
  };
}

/** The word that says what the tool does: `edit` for `multi_replace_string_in_file`. */
function briefToolName(tool: string): string {
  const words = tool
    .slice(0, 200)
    .replace(/^mcp__.+?__|^mcp_[^_]+_/, '')
    .split(/[^\p{L}\d]+|(?<=\p{Ll})(?=\p{Lu})/u)
    .filter(Boolean);
  const word = words.find((it) => VERB.test(it)) ?? words[0] ?? '';
  // A longer word would crowd out the file's name.
  return /^replace$/i.test(word) ? 'edit' : shorten(word, MAX_TOOL_LENGTH);
}

function causeWord(call: Summary): string {
  const reason = reasonOf(call);
  if (statusOf(call) === 'suspect') return REASONS.suspect.name;
  return (
    BRIEF_CAUSES.get((reason === 'refused' ? call.kinds[0] : reason) ?? '') ?? resultWord(call)
  );
}

/** Returns a target's text, keeping only the end of a long path. */
export function shortTargetText(target: Target): string {
  return target.kind === 'path' ? endOf(targetText(target), 50) : targetText(target);
}

export function targetText({ text, isCut }: Target): string {
  return isCut && !text.endsWith('…') ? `${text}…` : text;
}

function briefTargetText(target: Target): string {
  const text = targetText(target);
  if (target.kind === 'path')
    return endOf(text.split(/[\\/]/).findLast(Boolean) ?? text, MAX_TEXT_LENGTH);
  const rest = (target.kind === 'command' && text.replace(COMMAND_PREFIX, '')) || text;
  return shorten(rest.trim().replace(/\s+/g, ' '), MAX_TEXT_LENGTH);
}

function endOf(text: string, length: number): string {
  const characters = Array.from(text);
  return characters.length <= length ? text : `…${characters.slice(1 - length).join('')}`;
}
