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
  /** Untyped: the picker needs the first, and the Copilot harness the second. */
  readonly isUserSelectable: true;
  readonly isBYOK?: true;
  /** Untyped: shown beside the name in the picker. */
  readonly statusIcon?: vscode.ThemeIcon;
  respond(request: ModelRequest, signal: AbortSignal): Promise<void>;
  countTokens(
    text: string | vscode.LanguageModelChatRequestMessage,
    token: vscode.CancellationToken,
  ): Thenable<number>;
}

/** An endpoint's model, which the chat's gateway can serve too. */
export interface EndpointModel extends OfferedModel, ServedModel {
  /** Stays the same when its endpoint is renamed or gets another API key. */
  readonly key: string;
}

/** An endpoint, as the editor's model manager has it. The editor does not tell its name. */
export interface Group {
  /** Made from its URL, and its place among those with the same. */
  readonly key: string;
  /** Its fields, the API key included. */
  readonly configuration: JsonObject;
  models: readonly EndpointModel[];
}

/** The field of a group that is added only to have the editor read its file of groups again. */
export const REREAD_FIELD = 'reread';
/** The option of a request that only shows whether the editor still knows its model. */
export const PROBE_OPTION = '_toolmendProbe';
