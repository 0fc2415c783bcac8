/** The runtime's requests have no header for their chat, but its instructions name the chat's folder. */
export function chatInPrompt(instructions: string): string | undefined {
  return /session-state[\\/]([\da-f-]{36})/.exec(instructions)?.[1];
}
