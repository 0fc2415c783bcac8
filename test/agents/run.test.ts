import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { AGENTS, environmentFor, programs } from '../support/real-agents';
import { temporaryFolder } from '../support/records';
import { startUpstream } from '../support/upstream.mjs';

describe.each(AGENTS)(
  '$name through toolmend run',
  ({ name, id, shell, key = 'command', more = '', args }) => {
    async function run(...replies) {
      const upstream = await startUpstream(...replies);
      onTestFinished(upstream.close);
      const home = temporaryFolder();
      const cwd = join(home, 'project');
      mkdirSync(cwd);
      const env = {
        ...environmentFor(home),
        TOOLMEND_API_KEY: 'upstream-key',
        ANTHROPIC_API_KEY: 'vendor-login',
        OPENAI_API_KEY: 'vendor-login',
      };
      const toolmend = (...words) => {
        const running = promisify(execFile)(
          process.execPath,
          [join(root, 'dist/cli.cjs'), ...words],
          { cwd, env, timeout: 100_000 },
        );
        running.child.stdin.end();
        return running.catch((error) => error);
      };
      const { code = 0, stderr } = await toolmend(
        'run',
        '--upstream',
        upstream.url,
        '--model',
        'mock-7b',
        '--',
        programs[name],
        ...args,
      );
      return { code, stderr, cwd, toolmend, requests: upstream.requests };
    }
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
      expect(stderr).toContain('toolmend: 5 tool calls: 2 repaired, 2 held back.');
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
