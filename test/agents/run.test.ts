import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENTS } from '../support/real-agents';
import { runAgent } from './run-agent';

describe.each(AGENTS)(
  '$name through toolmend run',
  ({ name, id, shell, key = 'command', more = '', args }) => {
    const run = (...replies) => runAgent(name, args, replies);
    const raw = (command) => `{"${key}":"${command}"${more}}`;

    test('a broken call runs as meant, a refused one is retried unseen, and one in text runs', async () => {
      const { code, stderr, cwd, toolmend, requests } = await run(
        { calls: [[shell, raw(String.raw`echo 'C:\Users\me' > broken.txt`)]] },
        { text: 'Next.', calls: [[shell, '{"marker":"unseen-7"}']] },
        { calls: [[shell, raw('echo retried > refused.txt')]] },
        {
          text: `Last.\n<tool_call>{"name":"${shell}","arguments":${raw('echo said > text.txt')}}</tool_call>`,
        },
        { text: 'RUN' },
      );
      expect(code, stderr).toBe(0);
      const files = ['broken', 'refused', 'text'].map((it) =>
        readFileSync(join(cwd, `${it}.txt`), 'utf8'),
      );
      expect(files).toEqual(['C:\\Users\\me\n', 'retried\n', 'said\n']);
      expect(requests.map(({ body }) => JSON.stringify(body).includes('unseen-7'))).toEqual([
        false,
        false,
        true,
        false,
        false,
        false,
      ]);
      expect(JSON.stringify(requests.map(({ headers }) => headers))).not.toContain('vendor-login');
      expect(requests[0].headers.authorization).toBe('Bearer upstream-key');
      // opencode does not tell the model whether a command worked.
      const unknown = id === 'opencode' ? ', 3 with an unknown result' : '';
      expect(stderr).toContain(`toolmend: 5 tool calls: 2 repaired, 2 held back${unknown}.`);
      // The agent's own log has three of these calls too.
      expect(JSON.parse((await toolmend('why', '--json')).stdout)).toMatchObject({
        calls: 5,
        problems: [{ example: { agent: id } }],
      });
    });

    test('a hopeless call ends the turn after one request', async () => {
      const { code, stderr, requests } = await run(
        ...Array.from({ length: 9 }, () => ({ calls: [[shell, '{}']] })),
      );
      expect([code, requests.length], stderr).toEqual([1, 3]);
    });
  },
);

const argsOf = (program) => AGENTS.find(({ name }) => name === program).args;
const sentIn = (requests) =>
  new Set(requests.map(({ url, body, headers }) => [url, body.model, headers['x-old']].join(' ')));

test('Claude Code, and a sub-agent that asks for sonnet, use the given server and model', async () => {
  const task = { description: 'Look', prompt: 'Look.', model: 'sonnet', run_in_background: false };
  const { requests, stderr } = await runAgent(
    'claude',
    argsOf('claude'),
    [{ calls: [['Agent', JSON.stringify(task)]] }],
    undefined,
    {
      CLAUDE_CODE_USE_MANTLE: '1',
      CLAUDE_CODE_USE_ANTHROPIC_AWS: '1',
      ANTHROPIC_CUSTOM_HEADERS: 'x-old: key',
    },
  );
  expect(
    requests.filter(({ headers }) => headers['x-claude-code-agent-id']),
    stderr,
  ).toHaveLength(1);
  expect(sentIn(requests)).toEqual(new Set(['/v1/messages?beta=true mock-7b ']));
});

test("Copilot uses the given server and model, whatever another provider's variables say", async () => {
  const { requests } = await runAgent('copilot', argsOf('copilot'), [], undefined, {
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_WIRE_MODEL: 'other',
    COPILOT_PROVIDER_HEADERS: 'x-old: key',
  });
  expect(sentIn(requests)).toEqual(new Set(['/v1/chat/completions mock-7b ']));
});

test('a call stays, with an unknown result, if the agent is killed while it runs', async () => {
  const { code, toolmend } = await runAgent('claude', argsOf('claude'), [
    { calls: [['Bash', '{"command":"kill -KILL $PPID"}']] },
  ]);
  expect(code).toBe(137);
  const why = JSON.parse((await toolmend('why', '--json')).stdout);
  expect(why).toMatchObject({ calls: 1, failed: 0, unknown: 1 });
});
