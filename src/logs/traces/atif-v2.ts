import type { Agent } from '../../agents/agent';
import {
  argumentsOf,
  costOf,
  endTime,
  schemasByName,
  textOf,
  timeOf,
} from '../../agents/log-fields';
import type { LogFormat, LoggedCall, LogReader } from '../../agents/log-format';
import { PendingCalls } from '../../agents/pending-calls';
import { NO_RESULT, resultOf, type CallResult } from '../../model/result';
import { asFlag, asNumber, asObject, asObjects, asText } from '../../util/fields';
import { isObject, type JsonObject } from '../../util/json';
import { readAnyResult } from '../any-result';
import { agentNamed } from './agent-names';

/** Reads the draft format, which has a line per step, or events that add to steps and actions. */
export const atifV2: LogFormat = {
  id: 'atif-2',
  name: 'an ATIF trajectory',
  recognises: ({ type, meta }) =>
    type === 'meta' && asText(asObject(meta).schema_version).startsWith('ATIF-v2'),
  createReader: () => new TrajectoryReader(),
};

interface Trajectory {
  readonly fields: JsonObject;
  readonly agent: Agent | undefined;
  readonly schemas: ReturnType<typeof schemasByName>;
}

interface Action {
  readonly call: LoggedCall;
  readonly agent: Agent | undefined;
  readonly fields: JsonObject;
}

class TrajectoryReader implements LogReader {
  private readonly trajectories = new Map<string, Trajectory>();
  private readonly actions = new PendingCalls<Action>();

  read(entry: JsonObject): LoggedCall[] | undefined {
    if (typeof entry.type !== 'string' || !isObject(entry[entry.type])) return undefined;
    const [id, row] = [asText(entry.trajectory_id), asObject(entry.event ?? entry)];
    if (isObject(row.trajectory)) this.noteTrajectory(id, row.trajectory);
    if (isObject(row.action)) return this.update(id, row.action);
    return isObject(row.step) ? this.readStep(id, asText(entry.session_id), row, row.step) : [];
  }

  finish(): LoggedCall[] {
    return this.actions.takeAll().map(callOf);
  }

  private noteTrajectory(id: string, added: JsonObject): void {
    const fields = { ...this.trajectories.get(id)?.fields, ...added };
    const { name, tools } = asObject(fields.agent);
    const [agent, schemas] = [agentNamed(asText(name)), schemasByName(tools)];
    this.trajectories.set(id, { fields, agent, schemas });
  }

  private readStep(id: string, session: string, row: JsonObject, step: JsonObject): LoggedCall[] {
    if (step.is_copied_context === true) return [];
    const { fields = {}, agent, schemas } = this.trajectories.get(id) ?? {};
    const { version, model } = asObject(fields.agent);
    const [metrics, parent] = [asObject(step.metrics), asText(fields.parent_trajectory_id)];
    const reply = row.response_id ?? metrics.response_id ?? step.step_id ?? row.event_id;
    const shared = {
      agent: agent?.id,
      agentVersion: asText(version) || undefined,
      chat: session || parent || id,
      subagent: parent && fields.parent_reason === 'subagent' ? id : undefined,
      workspace: asText(asObjects(fields.environments)[0]?.cwd) || undefined,
      request: `${id} ${JSON.stringify(reply)}`,
      model: asText(asObject(step.model ?? model).name),
      cost: costOf({
        inputTokens: metrics.input_tokens,
        cachedTokens: metrics.cache_read_tokens,
        outputTokens: metrics.output_tokens,
        dollars: metrics.cost_usd,
      }),
    };
    return asObjects(step.actions).flatMap((action) => {
      const [tool, callId] = [asText(action.name), asText(action.action_id)];
      if (!tool) return this.update(id, action);
      const call = {
        ...shared,
        time: timeOf(action.start_time ?? step.start_time ?? row.timestamp),
        callId,
        tool,
        args: argumentsOf(action.arguments ?? {}),
        schema: schemas?.get(tool),
        ...NO_RESULT,
      };
      const displaced = this.actions.add(`${id} ${callId}`, { call, agent, fields: {} });
      return [...displaced.map(callOf), ...this.update(id, action)];
    });
  }

  private update(trajectory: string, added: JsonObject): LoggedCall[] {
    const key = `${trajectory} ${asText(added.action_id)}`;
    const known = this.actions.take(key);
    if (!known) return [];
    const action = { ...known, fields: { ...known.fields, ...added } };
    return (resultIn(action) ? [action] : this.actions.add(key, action)).map(callOf);
  }
}

function callOf(action: Action): LoggedCall {
  return { ...action.call, ...resultIn(action), ...endTime(action.fields.end_time) };
}

function resultIn({ call: { tool }, agent, fields }: Action): CallResult | undefined {
  const { output, errored, approval, canonical, end_time: end } = fields;
  const text = textOf(output);
  if (/^(?:den|reject)/.test(asText(asObject(approval).decision)))
    return resultOf('declined', text);
  if (output === undefined && errored === undefined && end === undefined) return undefined;
  const { exit_code: code } = asObject(asObject(canonical).shell_command);
  const exitCode = asNumber(code);
  return readAnyResult(agent, { tool, text, isError: asFlag(errored), exitCode }, true);
}
