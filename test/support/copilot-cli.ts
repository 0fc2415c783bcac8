import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { writeFile } from '../../scripts/editor/profile.mjs';
import { provideCopilotCli } from '../../scripts/editor/provision.mjs';

/** Runs the real Copilot CLI against a scripted endpoint. Gives what the model was told of each call. */
export async function runCopilot(
  { home, workspace },
  endpoint,
  calls,
  flags = ['--allow-all-tools'],
) {
  const server = {
    type: 'local',
    command: process.execPath,
    args: [join(import.meta.dirname, 'mcp-server.cjs')],
    tools: ['*'],
  };
  const config = join(home, '.copilot/mcp-config.json');
  writeFile(config, { mcpServers: { demo: server } });
  endpoint.script(...calls.map((call) => ({ calls: [call] })));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: endpoint.url,
    COPILOT_PROVIDER_WIRE_API: 'completions',
    COPILOT_MODEL: 'mock-7b',
  };
  await promisify(execFile)(provideCopilotCli(), ['-p', 'Go.', '--no-auto-update', ...flags], {
    cwd: workspace,
    env,
  });
  // The editor would take the server from there as well.
  rmSync(config);
  return endpoint.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);
}
