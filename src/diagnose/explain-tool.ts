import { asObject } from '../util/fields';
import { isList, parseJson } from '../util/json';
import { explanationOf, type Explanation } from './explain-command';
import { bestOf, findSigns } from './findings';
import { Output } from './output';

const MAX_DEPTH = 4;
const RUNS_CODE = /run|exec|eval|test|build|query|sql|code|script/i;
/** Matches a line that only introduces the next one. */
const HEADING = /^#+ \w+$|(?:issues?|errors?|following|failed):$/i;

/** Explains a tool failure whose error matches no agent's known wording. */
export function explainToolError(tool: string, text: string): Explanation {
  const output = new Output(messageIn(text, 0) || text);
  // A server's own stack trace is not a failure of the agent's script.
  const found = findSigns(output, '').filter(
    ({ cause }) =>
      cause !== 'command-failed' &&
      (runsCode(tool) || (cause !== 'script-error' && cause !== 'check-failed')),
  );
  const best = bestOf(found, output, '');
  return best ? explanationOf(best, output) : { cause: 'other', errorLine: firstLineOf(output) };
}

export function runsCode(tool: string): boolean {
  return RUNS_CODE.test(tool.split('__').at(-1) ?? '');
}

export function firstLineOf(output: Output): string | undefined {
  return (
    output.firstLineLike({ test: (line) => /\w|\p{L}/u.test(line) && !HEADING.test(line) }) ??
    output.firstLineLike(/\S/)
  );
}

/**
 * Extracts the message from an error, which servers often send as JSON and agents may wrap again.
 */
function messageIn(value: unknown, depth: number): string {
  if (depth > MAX_DEPTH) return '';
  if (typeof value === 'string')
    return (/^\s*[[{]/.test(value) && messageIn(parseJson(value), depth + 1)) || value;
  if (isList(value)) return messageIn(value[0], depth + 1);
  const { error, message, text, content, detail, functionResponse, response, status, code } =
    asObject(value);
  const inner = [message, error, detail, text, content, functionResponse, response]
    .map((it) => (it ? messageIn(it, depth + 1) : ''))
    .find(Boolean);
  const number = [status, code].map(String).find((it) => /^[45]\d\d$/.test(it));
  return inner && number && !inner.includes(number) ? `${inner} (status ${number})` : (inner ?? '');
}
