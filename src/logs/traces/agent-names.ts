import { AGENTS } from '../../agents';
import type { Agent } from '../../agents/agent';

const OTHER_NAMES = new Map([
  ['qwen-coder', 'qwen-code'],
  ['cline-cli', 'cline'],
  ['codex-cli', 'codex'],
  ['github-copilot', 'copilot-cli'],
]);

/** The agent that a trace names, if it is one whose wording is known. */
export function agentNamed(name: string): Agent | undefined {
  const plain = name.toLowerCase().replace(/[ _]/g, '-');
  const wanted = OTHER_NAMES.get(plain) ?? plain;
  return AGENTS.find(({ id }) => id === wanted);
}
