import { expect, test } from 'vitest';
import { launcherFor } from './launch';

const URL = 'http://127.0.0.1:8665';
const limits = { context: 32_000, output: 4000 };

/** What the agent starts with, in a shell that has these variables. */
function launched(program, env = {}, more = {}) {
  const connection = { url: URL, key: 'token', model: 'qwen', models: [], args: [], env, ...more };
  const launch = launcherFor(program).launch(connection);
  return { args: launch.args, env: JSON.parse(JSON.stringify({ ...env, ...launch.env })) };
}

test.each([
  ['claude', 'CLAUDE_CODE_USE_BEDROCK'],
  ['claude', 'CLAUDE_CODE_USE_MANTLE'],
  ['claude', 'CLAUDE_CODE_USE_ANTHROPIC_AWS'],
  ['claude', 'ANTHROPIC_API_KEY'],
  ['claude', 'ANTHROPIC_CUSTOM_HEADERS'],
  ['copilot', 'COPILOT_PROVIDER_TYPE'],
  ['copilot', 'COPILOT_PROVIDER_WIRE_MODEL'],
  ['copilot', 'COPILOT_PROVIDER_HEADERS'],
  ['copilot', 'COPILOT_PROVIDER_BEARER_TOKEN'],
])('%s does not inherit %s, which was meant for another server', (program, name) => {
  const { env } = launched(program, { [name]: 'old', OTHER: 'kept' });
  expect([env[name], env.OTHER]).toEqual([undefined, 'kept']);
});

test("Codex, Copilot and opencode are told the model's limits", () => {
  expect(launched('codex', {}, { limits }).args).toContain('model_context_window=32000');
  expect(launched('copilot', {}, { limits }).env).toMatchObject({
    COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '28000',
    COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: '4000',
  });
  const config = JSON.parse(launched('opencode', {}, { limits }).env.OPENCODE_CONFIG_CONTENT);
  expect(config.provider.toolmend.models).toEqual({ qwen: { limit: limits } });
});

test('a limit that the user has set stays', () => {
  const env = { CLAUDE_CODE_MAX_CONTEXT_TOKENS: '9000' };
  expect(launched('claude', env, { limits }).env).toMatchObject(env);
});
