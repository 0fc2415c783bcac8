import { asObject, asObjects, asText } from '../../engine/fields';
import { isList } from '../../engine/json';
import type { JsonObject } from '../../engine/types';
import { endingOf } from '../../history/ending';
import type { LogFormat, LoggedCall } from '../log-format';
import { argumentsOf, schemasByName, timeOf, withoutSuffix } from './common';

const isPrompt = (entry: JsonObject): boolean => isList(entry.logs) && 'logCount' in entry;
const isExport = (entry: JsonObject): boolean =>
  isPrompt(entry) || (isList(entry.prompts) && 'exportedAt' in entry);

/** The Chat Debug view's export, of all prompts or of one. Its MCP launch commands are never read. */
export const chatDebugExport: LogFormat = {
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

function callsOf({ logs }: JsonObject): LoggedCall[] {
  let request: { id: string; model: string; schemas: ReturnType<typeof schemasByName> } | undefined;
  return asObjects(logs).flatMap((log): LoggedCall[] => {
    const { model, tools } = asObject(log.metadata);
    // A request without tools, such as one for the chat's title, made none of the calls.
    if (log.kind === 'request' && asObjects(tools).length > 0) {
      request = { id: asText(log.id), model: asText(model), schemas: schemasByName(tools) };
    }
    if (log.kind !== 'toolCall') return [];
    const tool = asText(log.tool);
    return [
      {
        request: request?.id ?? asText(log.id),
        time: timeOf(log.time),
        model: request?.model ?? '',
        callId: withoutSuffix(log.id),
        tool,
        args: argumentsOf(log.args),
        schema: request?.schemas.get(tool),
        mayBeEmptied: true,
        ...endingOf([log.response].flat().map(asText).join('\n')),
      },
    ];
  });
}
