import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asNumber, asObject, asText } from '../../util/fields';
import { parseJson, type JsonObject } from '../../util/json';
import { nestedAnswer, type HintHook } from '../hint-hook';
import { codexHome } from './home';

const TAIL_LENGTH = 500_000;

export const hintHook: HintHook = {
  agent: 'codex',
  name: 'Codex',
  program: 'codex',
  settingsFile: () => join(codexHome(), 'hooks.json'),
  // No event follows a patch that failed, so a patch is tried before it runs.
  events: { PreToolUse: 'apply_patch', PostToolUse: 'Bash', SessionStart: undefined },
  trust:
    'Codex skips a hook until you trust it. Start Codex, enter /hooks, and approve the three hooks of Toolmend.',
  callsIn({
    hook_event_name: event,
    tool_name: tool,
    tool_input: args,
    tool_use_id,
    tool_response,
  }) {
    const callId = asText(tool_use_id);
    if (event === 'PreToolUse')
      return tool === 'apply_patch'
        ? [{ tool, args: asObject(args).command, callId, text: '', isPending: true }]
        : [];
    return tool === 'Bash'
      ? [{ tool: 'exec_command', args, callId, text: asText(tool_response) }]
      : [];
  },
  complete(call, event) {
    const { exit_code: exitCode, cwd } = call.isPending
      ? {}
      : completedItem(asText(event.transcript_path), call.callId ?? '');
    const folder = asText(cwd).startsWith('file:')
      ? fileURLToPath(asText(cwd))
      : asText(cwd) || undefined;
    return { ...call, folder, exitCode: asNumber(exitCode) };
  },
  answer: nestedAnswer,
};

/** Finds a command in the log, which has the exit code and folder that the hook is not told. */
function completedItem(log: string, id: string): JsonObject {
  const items = tailOf(log)
    .split('\n')
    .filter((line) => line.includes('"item_completed"') && line.includes(id))
    .map((line) => asObject(asObject(asObject(parseJson(line)).payload).item));
  return items.findLast((it) => it.id === id) ?? {};
}

function tailOf(path: string): string {
  try {
    const [file, tail] = [openSync(path, 'r'), Buffer.allocUnsafe(TAIL_LENGTH)];
    const length = readSync(
      file,
      tail,
      0,
      TAIL_LENGTH,
      Math.max(0, fstatSync(file).size - TAIL_LENGTH),
    );
    closeSync(file);
    return tail.toString('utf8', 0, length);
  } catch {
    // A session need not keep a log.
    return '';
  }
}
