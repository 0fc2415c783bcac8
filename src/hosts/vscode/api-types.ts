import type {
  CancellationToken,
  Event,
  LanguageModelToolInvocationOptions,
  LanguageModelToolResult,
} from 'vscode';
import type { checkToolCall } from '../../engine/check';
import type { Action, CallRecord as Call } from '../../model/call';
import type { Cause, Fate } from '../../model/result';

/** The fields of a call in an export. */
export interface CallRecord extends Omit<Call, 'fate' | 'cause' | keyof Action> {
  readonly fate: Fate;
  readonly cause?: Cause | undefined;
  readonly watched?: boolean | undefined;
  readonly gaveUp?: boolean | undefined;
}

export interface InvokeOptions extends Omit<LanguageModelToolInvocationOptions<object>, 'input'> {
  /** The parsed arguments, or the model's raw text if you have it. */
  input: object | string;
  /** The model's id, for the panel. */
  model?: string;
}

/** What `vscode.extensions.getExtension('toolmend.toolmend')?.activate()` gives. */
export interface ToolmendApi {
  readonly checkToolCall: typeof checkToolCall;
  /**
   * `vscode.lm.invokeTool`, after checking and repairing the input. A refused call is not run, and
   * resolves to a result that holds the retry message for the model.
   */
  invokeTool(
    this: void,
    name: string,
    options: InvokeOptions,
    token?: CancellationToken,
  ): Promise<LanguageModelToolResult>;
  /** Fires for each call that happens in this window, from any source. */
  readonly onDidRecordCall: Event<CallRecord>;
}
