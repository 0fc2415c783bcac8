import { asObject, asObjects, asText } from '../../util/fields';
import { isList, type JsonObject } from '../../util/json';
import { argumentsOf, costOf, schemasByName, timeOf } from '../log-fields';
import type { LogFormat, LoggedCall } from '../log-format';
import { withoutSuffix } from './call-ids';
import { readChatResult } from './results';

const isPrompt = (entry: JsonObject): boolean => isList(entry.logs) && 'logCount' in entry;
const isExport = (entry: JsonObject): boolean =>
  isPrompt(entry) || (isList(entry.prompts) && 'exportedAt' in entry);

/**
 * The Chat Debug view's export, of all prompts or of one. Its MCP launch commands are never read.
 */
export const chatDebugExport: LogFormat = {
  id: 'chat-debug',
  name: 'a Chat Debug export',
  recognises: isExport,
  createReader: () => ({
    read: (entry) =>
      isExport(entry)
        ? (isPrompt(entry) ? [entry] : asObjects(entry.prompts)).flatMap(callsOf)
        : undefined,
    finish: () => [],
  }),
};

interface Request extends Pick<LoggedCall, 'model' | 'cost'> {
  readonly id: string;
  readonly schemas: ReturnType<typeof schemasByName>;
}

function callsOf({ logs }: JsonObject): LoggedCall[] {
  let request: Request | undefined;
  return asObjects(logs).flatMap((log): LoggedCall[] => {
    const { model, tools, usage, duration } = asObject(log.metadata);
    // A request without tools, such as one for the chat's title, cannot have made any calls.
    if (log.kind === 'request' && asObjects(tools).length > 0) {
      const {
        prompt_tokens: inputTokens,
        completion_tokens: outputTokens,
        ...rest
      } = asObject(usage);
      const cachedTokens = asObject(rest.prompt_tokens_details).cached_tokens;
      const cost = costOf({ inputTokens, cachedTokens, outputTokens, milliseconds: duration });
      request = { id: asText(log.id), model: asText(model), schemas: schemasByName(tools), cost };
    }
    if (log.kind !== 'toolCall') return [];
    const tool = asText(log.tool);
    return [
      {
        request: request?.id ?? asText(log.id),
        time: timeOf(log.time),
        model: request?.model ?? '',
        cost: request?.cost,
        callId: withoutSuffix(log.id),
        tool,
        args: argumentsOf(log.args),
        schema: request?.schemas.get(tool),
        emptyMayMeanLost: true,
        ...readChatResult({ tool, text: [log.response].flat().map(asText).join('\n') }),
      },
    ];
  });
}
