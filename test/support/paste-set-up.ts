import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { provideAgents } from '../../scripts/editor/provision.mjs';

const PROMPTS = {
  claude: '-p Go. --allowedTools Bash',
  codex: 'exec Go. --skip-git-repo-check --sandbox danger-full-access',
  opencode: 'run Go.',
};

/** Runs an agent's set-up text in a shell, with one prompt. Gives what the agent prints. */
export async function pasteSetUp(text, program, { home, workspace }) {
  const programs = provideAgents();
  const env = {
    PATH: `${dirname(programs[program])}:${dirname(programs.node)}:/usr/bin:/bin`,
    HOME: home,
    // Without a network, the agents would wait for these.
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
  };
  const script = `${text} ${PROMPTS[program]} </dev/null`;
  return (await promisify(execFile)('bash', ['-c', script], { cwd: workspace, env })).stdout;
}
