import { dirname } from 'node:path';
import { provideAgents } from '../../scripts/editor/provision.mjs';

export const programs = provideAgents();

export const AGENTS = [
  {
    name: 'claude',
    id: 'claude-code',
    shell: 'Bash',
    args: ['-p', 'Go.', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
  },
  {
    name: 'codex',
    id: 'codex',
    shell: 'exec_command',
    key: 'cmd',
    args: [
      'exec',
      'Go.',
      '--skip-git-repo-check',
      '--sandbox',
      'danger-full-access',
      '-c',
      'approval_policy=never',
    ],
  },
  { name: 'opencode', id: 'opencode', shell: 'bash', args: ['run', 'Go.'] },
  {
    name: 'qwen',
    id: 'qwen-code',
    shell: 'run_shell_command',
    args: ['Go.', '--approval-mode', 'yolo'],
  },
  {
    name: 'copilot',
    id: 'copilot-cli',
    shell: 'bash',
    more: ',"description":"Write"',
    args: ['-p', 'Go.', '--allow-all-tools', '--no-auto-update'],
  },
];

export const environmentFor = (home) => ({
  PATH: `${dirname(programs.node)}:/usr/bin:/bin`,
  HOME: home,
  SHELL: '/bin/bash',
  // Without a network, the agents would wait for these.
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  COPILOT_OFFLINE: 'true',
});
