import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash, chatLog, failing, tool } from './chat-log';

export const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;
export const MARKUP = '</script><img src=x onerror="document.title=`planted`">';

const usage = { input_tokens: 500, cache_read_input_tokens: 9000, output_tokens: 50 };

/** Twelve chats of two models in two projects, one a day, with 120 calls of which 30 failed. */
export function writeMonth(
  folder,
  { start = Date.now() - 13 * 86_400_000, cwd = '/home/dev/shop' } = {},
) {
  for (let day = 0; day < 12; day++) {
    const calls = [
      tool('Read', { file_path: `${cwd}/private-plan.md` }, 'private text'),
      bash('python a.py', 'bash: python: command not found', 127),
      bash('ls private-folder', 'private text'),
      bash('python3 a.py', 'private text'),
      day % 2
        ? failing(
            'mcp__notes__get',
            { id: day, token: SECRET },
            `${MARKUP} is locked for ${SECRET}`,
          )
        : bash('true'),
      bash('npx tsc | head', "a.ts(3,7): error TS2304: Cannot find name 'b'."),
      ...Array.from({ length: 4 }, (_, at) =>
        tool('Edit', {
          file_path: `${cwd}/part${day}.ts`,
          old_string: `private ${at}`,
          new_string: '',
        }),
      ),
    ].map((it) => ({ ...it, usage }));
    const facts = {
      chat: `chat-${day}`,
      model: day % 2 ? 'small' : 'large',
      cwd: day < 9 ? cwd : '/home/dev/api',
      start: start + day * 86_400_000,
    };
    writeFileSync(
      join(folder, `${day}.jsonl`),
      chatLog(day === 11 ? [...calls, { stop: 'Prompt is too long' }] : calls, facts),
    );
  }
}
