import { inputKeyOf } from '../../model/argument-keys';
import { endingOf, resultOf, type CallResult } from '../../model/result';
import { asFlag, asNumber, asObject, asObjects, asText } from '../../util/fields';
import { addTo } from '../../util/groups';
import { isObject, parseIfText, parseJson } from '../../util/json';
import { readRuntimeResult } from '../copilot-cli/results';
import type { LoggedCall } from '../log-format';
import { resultNotKnown, type ToolOutput } from '../results';
import { withoutSuffix } from './call-ids';
import { readChatResult } from './results';
import { modelFacingName } from './tool-names';

/** Tools that other tools use, and that no model calls. */
const INNER_TOOL = /^vscode_(?:get_terminal_confirmation|(?:editFile|fetchWebPage)_internal)$/;
const [DENIED, SKIPPED] = [0, 5];

/**
 * A call as the chat displays it. Only this form has its flags, but it seldom has the arguments.
 */
export interface Invocation {
  readonly id: string;
  readonly tool: string;
  readonly isOfSubagent: boolean;
  readonly subagent: string | undefined;
  readonly isDeclined: boolean;
  readonly input: object | undefined;
  readonly command: string | undefined;
  readonly path: string | undefined;
  readonly text: string | undefined;
  readonly isError: boolean | undefined;
  readonly exitCode: number | undefined;
}

/** Reads a displayed call. Returns undefined if this part of the response is not a call. */
export function readInvocation(value: unknown): Invocation | undefined {
  const part = asObject(value);
  const toolId = asText(part.toolId);
  if (part.kind !== 'toolInvocationSerialized' || INNER_TOOL.test(toolId)) return undefined;
  const [data, details] = [asObject(part.toolSpecificData), asObject(part.resultDetails)];
  const command = asText(asObject(data.commandLine).original) || asText(data.command) || undefined;
  const input = command ? undefined : (data.rawInput ?? details.input);
  const parsed = parseIfText(input);
  const [uri, otherUri] = Object.values(asObject(asObject(part.invocationMessage).uris));
  const output = asObjects(details.output).filter(({ isText, type }) => isText ?? type === 'text');
  const { exitCode } = asObject(data.terminalCommandState);
  const confirmation = asObject(part.isConfirmed).type;
  return {
    id: withoutSuffix(part.toolCallId),
    tool: modelFacingName(toolId),
    isOfSubagent: Boolean(part.subAgentInvocationId ?? part.fromSubAgent),
    subagent: asText(part.subAgentInvocationId) || undefined,
    isDeclined: part.isConfirmed === false || confirmation === DENIED || confirmation === SKIPPED,
    input: isObject(parsed) ? parsed : undefined,
    command,
    path: (!otherUri && asText(asObject(uri).path)) || undefined,
    text:
      asText(asObject(data.terminalCommandOutput).text) ||
      output.map((it) => asText(it.value)).join('\n') ||
      undefined,
    isError: asFlag(details.isError),
    exitCode: asNumber(exitCode),
  };
}

/** Returns the displayed arguments, for a call of which the log has no other record. */
export function argumentsShown({
  input,
  command,
  path,
}: Invocation): Pick<LoggedCall, 'args' | 'rawKind'> {
  if (input) return { args: input };
  return { args: JSON.stringify(command ? { command } : { path }), rawKind: 'partial' };
}

export function resultShown(invocation: Invocation): CallResult {
  const { tool, text, isError, exitCode, isDeclined } = invocation;
  if (isDeclined) return { fate: 'declined', cause: 'declined' };
  if (isError === undefined && exitCode === undefined) return resultNotKnown(text);
  // A command's output is not the agent's wording.
  const { fate, cause } = exitCode
    ? resultOf('failed', '', 'command-failed')
    : readEitherHarness({ tool, text: text ?? '', isError, exitCode });
  return { ...endingOf(fate, cause), result: text, exitCode: exitCode || undefined };
}

/** Tries the wordings of both harnesses, since a chat does not say which one ran a call. */
function readEitherHarness(output: ToolOutput): CallResult {
  const result = readChatResult(output);
  return result.cause === 'other' ? readRuntimeResult(output) : result;
}

/** Finds how a response displays each call of its rounds. */
export class InvocationFinder {
  private readonly byId = new Map<string, Invocation[]>();
  /**
   * Invocations by arguments, newest first. Ids are unreliable: older editors assign their own, and
   * servers reuse theirs.
   */
  private readonly byArguments = new Map<string, Invocation[]>();

  constructor(invocations: readonly Invocation[]) {
    for (const invocation of invocations.toReversed()) {
      const { id, tool, command, input } = invocation;
      addTo(this.byId, `${tool} ${id}`, invocation);
      const key = command ?? (input && inputKeyOf(input));
      if (key) addTo(this.byArguments, `${tool} ${key}`, invocation);
    }
  }

  /** Returns a call's invocation. Call this in the order in which the calls were made. */
  take(id: string, tool: string, args: string): Invocation | undefined {
    const withId = this.byId.get(`${tool} ${id}`);
    if (withId?.length === 1) return withId.pop();
    if (this.byArguments.size === 0) return undefined;
    const input = asObject(parseJson(args));
    const command = asText(input.command);
    const alike =
      this.byArguments.get(`${tool} ${command}`) ??
      this.byArguments.get(`${tool} ${inputKeyOf(input)}`);
    return alike?.pop();
  }
}
