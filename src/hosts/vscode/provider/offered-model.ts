import type * as vscode from 'vscode';
import type { ServedModel } from '../../../gateway/chat/handler';
import type { JsonObject } from '../../../util/json';

export interface ModelRequest {
  readonly messages: readonly vscode.LanguageModelChatRequestMessage[];
  readonly options: vscode.ProvideLanguageModelChatResponseOptions;
  readonly progress: vscode.Progress<vscode.LanguageModelResponsePart>;
  readonly token: vscode.CancellationToken;
}

/** The editor hands this object back with each request, and passes only its own fields on. */
export interface OfferedModel extends vscode.LanguageModelChatInformation {
  /**
   * These are not in the public types. The picker needs the first, and the Copilot harness the
   * second.
   */
  readonly isUserSelectable: true;
  readonly isBYOK?: true;
  /** An icon beside the name in the picker. It is not in the public types. */
  readonly statusIcon?: vscode.ThemeIcon;
  respond(request: ModelRequest, signal: AbortSignal): Promise<void>;
  countTokens(
    text: string | vscode.LanguageModelChatRequestMessage,
    token: vscode.CancellationToken,
  ): Thenable<number>;
}

/** An endpoint's model, which the chat's gateway can serve too. */
export interface EndpointModel extends OfferedModel, ServedModel {
  /** An id that stays the same when the model's endpoint is renamed or gets another API key. */
  readonly key: string;
}

/** An endpoint as the editor's model manager stores it. The editor does not reveal its name. */
export interface Group {
  /** An id made from the group's URL and its position among groups with the same URL. */
  readonly key: string;
  /** The group's fields, including the API key. */
  readonly configuration: JsonObject;
  models: readonly EndpointModel[];
}

/**
 * The field that marks a dummy group, which is added only to make the editor reread its groups
 * file.
 */
export const REREAD_FIELD = 'reread';
/** The option that marks a request as a probe of whether the editor still knows its model. */
export const PROBE_OPTION = '_toolmendProbe';
