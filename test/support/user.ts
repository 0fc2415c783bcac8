import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { chatLog } from './chat-log';
import { temporaryFolder } from './records';

const DAY = 86_400_000;

/** A home folder with a project in it, and the built command to run there. */
export function newUser() {
  const home = realpathSync(temporaryFolder());
  const project = join(home, 'project');
  mkdirSync(project);
  const env = {
    HOME: home,
    PATH: dirname(process.execPath),
    TOOLMEND_HOME: join(home, 'toolmend'),
  };
  let chats = 0;
  function write(name, content = '') {
    mkdirSync(dirname(resolve(project, name)), { recursive: true });
    writeFileSync(resolve(project, name), content);
  }
  return {
    home,
    project,
    env,
    write,
    read: (name) => readFileSync(resolve(project, name), 'utf8'),
    toolmend: (...args) =>
      spawnSync(process.execPath, [resolve('dist/cli.cjs'), ...args], {
        cwd: project,
        env,
        encoding: 'utf8',
      }),
    /** Leaves so many logs of Claude Code, each later than the one before. */
    chat(count, calls, options) {
      for (const last = chats + count; chats < last; chats++) {
        const facts = {
          chat: `chat${chats}`,
          cwd: project,
          start: Date.now() - 100 * DAY,
          ...options,
        };
        const log = chatLog(typeof calls === 'function' ? calls(chats) : calls, {
          ...facts,
          start: facts.start + chats * DAY,
        });
        write(
          join(
            home,
            '.claude/projects',
            project.replace(/[^a-zA-Z0-9]/g, '-'),
            `${facts.chat}.jsonl`,
          ),
          log,
        );
      }
    },
  };
}
