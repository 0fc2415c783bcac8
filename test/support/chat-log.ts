/** A call to the shell. With an exit code, it failed. */
export const bash = (command, output = '', exitCode = 0, more = {}) => ({
  name: 'Bash',
  input: { command },
  content: exitCode ? `Exit code ${exitCode}\n${output}` : output,
  isError: exitCode !== 0,
  ...more,
});

export const tool = (name, input, content = 'Done.') => ({ name, input, content });

export const failing = (name, input, error) => ({ name, input, content: error, isError: true });

/** A log of Claude Code in which each call has a reply of its own, unless it says `sameReply`. */
export function chatLog(
  calls,
  { chat = 'chat', model = 'sonnet', cwd = '/p', start = Date.UTC(2026, 5, 1), version } = {},
) {
  const lines = [];
  let [time, reply] = [start, 0];
  function add(type, message, more) {
    const ids = { parentUuid: `${chat}-${lines.length - 1}`, uuid: `${chat}-${lines.length}` };
    const timestamp = new Date(time).toISOString();
    lines.push({
      ...ids,
      userType: 'external',
      cwd,
      version,
      sessionId: chat,
      type,
      message,
      timestamp,
      ...more,
    });
  }
  for (const [
    at,
    { name, input, content, isError, seconds = 1, usage, sameReply, stop },
  ] of calls.entries()) {
    time += 2000;
    if (stop) {
      add('assistant', { content: [{ type: 'text', text: stop }] }, { isApiErrorMessage: true });
      continue;
    }
    const id = `toolu_${chat}_${String(at).padStart(20, '0')}`;
    if (!sameReply) reply++;
    add('assistant', {
      id: `msg_${reply}`,
      model,
      usage,
      content: [{ type: 'tool_use', id, name, input }],
    });
    time += seconds * 1000;
    add('user', {
      content: [{ type: 'tool_result', tool_use_id: id, content, is_error: isError }],
    });
  }
  return lines.map((it) => `${JSON.stringify(it)}\n`).join('');
}
