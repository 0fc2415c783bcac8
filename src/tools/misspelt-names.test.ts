import { expect, test } from 'vitest';
import { findTool } from './misspelt-names';

test.each([
  ['find_note', 'mcp__notes__find_note', 'mcp__notes__find_note'],
  ['find_note', 'mcp_notes_find_note', 'mcp_notes_find_note'],
  ['find_note', 'notes-find_note', 'notes-find_note'],
  ['notes__find_note', 'mcp__notes__find_note', 'mcp__notes__find_note'],
  ['find_note', 'mcp__a__find_note mcp_my_b_find_note', undefined],
  ['find_note', 'mcp__notes__find_note ToolSearch', undefined],
  ['note', 'mcp_notes_delete_note', undefined],
  ['note', 'delete_note', undefined],
  ['file', 'mcp_delete_file', undefined],
  ['write_file', 'Write mcp__ssh__write_file', undefined],
  ['functions.python3', 'python', undefined],
  ['read a.txt<tool_call>rm', 'read rm', undefined],
  ['note', 'delete-note', undefined],
  ['', 'mcp__notes__', undefined],
  ['functions_shell_3', 'shell', 'shell'],
  ['functionsshell12', 'shell', 'shell'],
  ['functionsshell12', 'shell shell1', undefined],
  ['functions_shell_3', 'shell shell_3', undefined],
  ['shell_3', 'shell', undefined],
  ['Let me look at the files.<tool_call>Bash', 'Bash Read', 'Bash'],
  [`${'Long words. '.repeat(50)}</think><tool_call>Bash`, 'Bash', 'Bash'],
  ['Read<arg_key>a</arg_key></tool_call><tool_call>Bash', 'Bash Read', undefined],
  ['Read<tool_call>Bash', 'Bash Read', undefined],
])('%j among %s is %s', (name, offered, want) => {
  const tools = offered.split(' ').map((it) => ({ name: it }));
  expect(findTool(name, tools)?.name).toBe(want);
});
