import type { Shape } from '../schema/shape';
import type { Defect, Problem } from '../types';
import { cutAt, shorten } from '../../util/text';
import { describeFields } from './describe';
import type { Refusal } from './refusal';

const MAX_LENGTH = 2000;
const MAX_PROBLEM_LENGTH = 600;
const MAX_SIGNATURE_LENGTH = 600;
const MAX_FORMS = 20;
const EXCERPT_LENGTH = 120;

export interface RefusedCall {
  readonly toolName: string;
  readonly raw: string | undefined;
  readonly shapes: readonly Shape[];
  readonly cutOff: boolean;
}

/** Plain prose that lets a model get the call right in one more try. */
export function retryMessage(call: RefusedCall, { problems, defect }: Refusal): string {
  const name = shorten(call.toolName, 100);
  const head = `The call to ${name} was not run: ${cause(call, problems, defect)}.`;
  const tail = [
    ...(defect && call.raw ? excerpts(call.raw, problems[0]?.offset ?? 0) : []),
    ...signature(name, call.shapes),
    advice(name, call, problems, defect),
  ];
  const room = MAX_LENGTH - [head, ...tail].join('\n').length;
  return [head, ...problemLines(problems, room), ...tail].join('\n');
}

function isCut(defect: Defect | undefined): boolean {
  return defect === 'truncated' || defect === 'truncated-and-illegal';
}

function cause(call: RefusedCall, problems: readonly Problem[], defect?: Defect): string {
  if (problems[0]?.kind === 'limit') return 'its arguments are past a limit';
  if (!defect) return "its arguments do not fit the tool's schema";
  if (!isCut(defect)) return 'its arguments are not valid JSON';
  return call.cutOff
    ? 'its arguments were cut off, most likely at the output token limit'
    : 'its arguments were cut off, so they are not valid JSON';
}

function problemLines(problems: readonly Problem[], room: number): string[] {
  const lines: string[] = [];
  // This space is reserved for the names of the problems that do not fit.
  const reserve = Math.min(300, Math.floor(room / 3));
  let left = room;
  for (const [index, { message }] of problems.entries()) {
    const line = `- ${shorten(message, MAX_PROBLEM_LENGTH)}`;
    if (index > 0 && line.length >= left - (index < problems.length - 1 ? reserve : 0)) {
      const paths = problems.slice(index).map(({ path }) => path);
      lines.push(shorten(`- Also wrong: ${paths.join(', ')}.`, Math.max(left - 1, 40)));
      break;
    }
    lines.push(line);
    left -= line.length + 1;
  }
  return lines;
}

function excerpts(raw: string, offset: number): string[] {
  const isWhole = raw.length <= EXCERPT_LENGTH;
  const lines = [`${isWhole ? 'You sent' : 'Your text began'}: ${cutAt(raw, EXCERPT_LENGTH)}`];
  if (offset > EXCERPT_LENGTH) {
    const nearby = raw.slice(offset - 40, offset + 40).replace(/^\p{Cs}|\p{Cs}$/gu, '');
    lines.push(`Near the fault: ${nearby}`);
  }
  return lines;
}

function signature(name: string, shapes: readonly Shape[]): string[] {
  const forms = (depth: number): string =>
    [...new Set(shapes.slice(0, MAX_FORMS).map((shape) => describeFields(shape, depth)))].join(
      '; or: ',
    );
  if (shapes.length === 0) return [];
  let text = forms(2);
  for (const depth of [1, 0]) if (text.length > MAX_SIGNATURE_LENGTH) text = forms(depth);
  if (text === '') return [`${name} declares no fields.`];
  return [`${name} takes: ${shorten(text, MAX_SIGNATURE_LENGTH)}.`];
}

function advice(
  name: string,
  call: RefusedCall,
  problems: readonly Problem[],
  defect?: Defect,
): string {
  const again = `Call ${name} again`;
  if (problems[0]?.kind === 'limit' || call.cutOff) {
    return `${again} with smaller arguments: split the work over several calls, each one complete.`;
  }
  if (!defect) return `${again} with ${problems.length > 1 ? 'these fields' : 'this'} corrected.`;
  const escaping =
    'Inside a string, write a backslash as \\\\, a quote as \\" and a line break as \\n.';
  if (isCut(defect)) {
    const smaller = 'If they are long, split the work over several smaller calls.';
    // Text that ends in a brace may be whole, and only seem cut because of a bare backslash.
    const isPlainCut = defect === 'truncated' && !call.raw?.trimEnd().endsWith('}');
    return `${again} with the complete arguments. ${smaller}${isPlainCut ? '' : ` ${escaping}`}`;
  }
  return `${again} with exactly one JSON object and nothing around it. ${escaping}`;
}
