import { isObject, parseIfText } from '../util/json';
import { messageOf } from '../util/text';
import { checkArguments } from './check-arguments';
import { REPAIR_KINDS } from './kinds';
import { Refusal } from './refusal/refusal';
import { retryMessage } from './refusal/retry-message';
import { compiledSchema, type Compiled } from './schema/cache';
import type { CheckOptions, Problem, Refused, Tool, Verdict } from './types';
import { findWarnings } from './warnings/find-warnings';
import { SchemaLimit } from './work';

const NO_OPTIONS: CheckOptions = {};

/**
 * Checks and repairs a call. It never throws or mutates its input. Absent arguments count as `{}`.
 */
export function checkToolCall(
  tool: Tool,
  args: string | object = '',
  options?: CheckOptions,
): Verdict {
  try {
    const settings = options ?? NO_OPTIONS;
    const schema = compiledSchema(tool.inputSchema, settings.strict === true);
    try {
      return checkAgainst(schema, tool, args, settings);
    } catch (error) {
      if (!(error instanceof SchemaLimit || error instanceof RangeError)) throw error;
      // The call's depth is limited, so only the schema can overflow the stack.
      const cause =
        error instanceof SchemaLimit ? error.message : 'it refers to itself without end';
      return checkAgainst(
        `The call cannot be checked against its schema: ${cause}.`,
        tool,
        args,
        settings,
      );
    }
  } catch (error) {
    return afterFailure(args, error);
  }
}

function checkAgainst(
  schema: Compiled,
  tool: Tool,
  args: string | object,
  options: CheckOptions,
): Verdict {
  const expected = typeof schema === 'string' ? undefined : schema;
  try {
    const { input, json, repairs } = checkArguments(tool.name, expected, args, options);
    const verdict: Exclude<Verdict, Refused> =
      typeof schema === 'string'
        ? { outcome: 'unchecked', input, json, reason: schema, repairs }
        : { outcome: repairs.length > 0 ? 'repaired' : 'valid', input, json, repairs };
    if (!options.warnings) return verdict;
    return {
      ...verdict,
      warnings: findWarnings({ tool, input, options }, json, expected?.shapes ?? []),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const raw = typeof args === 'string' ? args : undefined;
    const call = {
      toolName: tool.name,
      raw,
      shapes: expected?.shapes ?? [],
      cutOff: options.cutOff === true,
    };
    return refused(error, retryMessage(call, error));
  }
}

/** Returns the problems that `strict` would find in input that is otherwise accepted. */
export function strictProblems(tool: Tool, input: object): readonly Problem[] {
  const verdict = checkToolCall(tool, input, { strict: true, disabledRepairs: REPAIR_KINDS });
  return verdict.outcome === 'refused' ? verdict.problems : [];
}

function refused({ problems, defect }: Refusal, message: string): Refused {
  return {
    outcome: 'refused',
    problems,
    retryMessage: message,
    repairs: [],
    ...(defect && { defect }),
  };
}

/**
 * Returns the verdict when the engine itself fails. A call that parses is let through unchecked.
 */
function afterFailure(args: unknown, error: unknown): Verdict {
  const json = typeof args === 'string' ? args : tryStringify(args);
  const input = parseIfText(args);
  const reason = `The check itself failed: ${messageOf(error)}.`;
  if (isObject(input) && json) return { outcome: 'unchecked', input, json, reason, repairs: [] };
  const refusal = new Refusal([{ kind: 'syntax', path: '', message: reason }], 'malformed');
  return refused(refusal, 'The call was not run. Send its arguments again as one JSON object.');
}

function tryStringify(input: unknown): string | undefined {
  try {
    return JSON.stringify(input);
  } catch {
    return undefined;
  }
}
