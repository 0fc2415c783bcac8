/** Reads the chat id from the folder named in the instructions, since no header carries it. */
export function chatInPrompt(instructions: string): string | undefined {
  return /session-state[\\/]([\da-f-]{36})/.exec(instructions)?.[1];
}
