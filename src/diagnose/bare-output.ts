import type { BareOutput } from '../agents/results';
import { AGENT_WORDINGS, type AgentWording } from '../agents/wordings';
import type { CallRecord } from '../model/call';

export type Called = Pick<CallRecord, 'tool' | 'agent'>;

/** A call's own agent first. Logs of requests do not always show which that is. */
export function agentsFor(id: string | undefined): readonly AgentWording[] {
  const own = AGENT_WORDINGS.filter((it) => it.id === id);
  return own.length > 0 ? [...own, ...AGENT_WORDINGS.filter((it) => it.id !== id)] : AGENT_WORDINGS;
}

export function bareOutputOf(
  { tool, agent }: Called,
  text: string,
  knownCode?: number,
): BareOutput {
  const found = agentsFor(agent)
    .map((it) => it.bareOutput?.({ tool, text }))
    .find(Boolean);
  const exitCode = knownCode ?? found?.exitCode;
  return {
    text: found?.text ?? text,
    exitCode,
    mayNotHaveRun: exitCode === undefined && found?.mayNotHaveRun === true,
  };
}
