import type { BareOutput } from '../agents/results';
import { AGENT_WORDINGS, type AgentWording } from '../agents/wordings';
import type { CallRecord } from '../model/call';

export type Called = Pick<CallRecord, 'tool' | 'agent'>;

/**
 * Returns every agent's wording, the call's own first. Request logs do not always show the agent.
 */
export function agentsFor(id: string | undefined): readonly AgentWording[] {
  const own = AGENT_WORDINGS.filter((it) => it.id === id);
  return own.length > 0 ? [...own, ...AGENT_WORDINGS.filter((it) => it.id !== id)] : AGENT_WORDINGS;
}

export function bareOutputOf(
  { tool, agent }: Called,
  text: string,
  knownCode?: number,
): BareOutput {
  let found: BareOutput | undefined;
  for (const it of agentsFor(agent)) found ??= it.bareOutput({ tool, text });
  const exitCode = knownCode ?? found?.exitCode;
  return {
    text: found?.text ?? text,
    exitCode,
    mayNotHaveRun: exitCode === undefined && found?.mayNotHaveRun === true,
  };
}
