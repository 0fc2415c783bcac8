import type { Agent } from '../../agents/agent';
import {
  argumentsOf,
  costOf,
  schemasByName,
  textOf,
  timeOf,
  withRepeats,
} from '../../agents/log-fields';
import type { LogFormat, LoggedCall } from '../../agents/log-format';
import { NO_RESULT, type CallResult } from '../../model/result';
import { asFlag, asObject, asObjects, asText } from '../../util/fields';
import { addTo } from '../../util/groups';
import { hashOf } from '../../util/hash';
import { isList, type JsonObject } from '../../util/json';
import { readAnyResult } from '../any-result';
import { agentNamed } from './agent-names';

const isTrajectory = (entry: JsonObject): boolean =>
  asText(entry.schema_version).startsWith('ATIF-v1') && isList(entry.steps);

/** The Agent Trajectory Interchange Format, in which benchmarks keep any agent's run. */
export const atifV1: LogFormat = {
  id: 'atif',
  name: 'an ATIF trajectory',
  recognises: isTrajectory,
  createReader: () => ({
    read: (entry) => (isTrajectory(entry) ? callsIn(entry, undefined) : undefined),
    finish: () => [],
  }),
};

function callsIn(trajectory: JsonObject, parent: string | undefined): LoggedCall[] {
  const {
    name,
    version,
    model_name: model,
    tool_definitions: tools,
    extra,
  } = asObject(trajectory.agent);
  const [agent, schemas] = [agentNamed(asText(name)), schemasByName(tools)];
  const steps = asObjects(trajectory.steps);
  const id =
    asText(parent ? trajectory.trajectory_id : undefined) ||
    asText(trajectory.session_id ?? trajectory.trajectory_id) ||
    hashOf(JSON.stringify(steps));
  const own = steps.flatMap((step, at) => {
    if (step.is_copied_context === true) return [];
    const [sent, metrics] = [asObjects(step.tool_calls), asObject(step.metrics)];
    const results = resultsFor(sent, asObjects(asObject(step.observation).results));
    const cost = costOf({
      inputTokens: metrics.prompt_tokens,
      cachedTokens: metrics.cached_tokens,
      outputTokens: metrics.completion_tokens,
      dollars: metrics.cost_usd,
    });
    const calls = sent.map(
      ({ tool_call_id: callId, function_name: tool, arguments: args }, index) => ({
        agent: agent?.id,
        agentVersion: asText(version) || undefined,
        chat: parent ?? id,
        subagent: parent && id,
        workspace: asText(asObject(extra).cwd) || undefined,
        request: `${id} ${at}`,
        time: timeOf(step.timestamp),
        model: asText(step.model_name ?? model),
        cost,
        callId: asText(callId),
        tool: asText(tool),
        args: argumentsOf(args ?? {}),
        schema: schemas.get(asText(tool)),
        ...resultIn(asText(tool), results[index], sent.length === 1 ? step : {}, agent),
      }),
    );
    return withRepeats(calls);
  });
  const subagents = asObjects(trajectory.subagent_trajectories);
  return [...own, ...subagents.flatMap((it) => callsIn(it, parent ?? id))];
}

/** Pairs results with calls by id, or by order if they have no ids and the counts match. */
function resultsFor(calls: JsonObject[], results: JsonObject[]): (JsonObject | undefined)[] {
  if (results.length === calls.length && results.every((it) => !it.source_call_id)) return results;
  const byId = new Map<unknown, JsonObject[]>();
  for (const result of results) addTo(byId, result.source_call_id, result);
  return calls.map((it) => byId.get(it.tool_call_id)?.shift());
}

/** Reads a result. The format has no error flag, but converters keep one in the extra fields. */
function resultIn(
  tool: string,
  result: JsonObject | undefined,
  step: JsonObject,
  agent: Agent | undefined,
): CallResult {
  if (!result) return NO_RESULT;
  const extra = { ...asObject(step.extra), ...asObject(result.extra) };
  const isError = asFlag(extra.is_error ?? extra.tool_result_is_error);
  return readAnyResult(agent, { tool, text: textOf(result.content), isError });
}
