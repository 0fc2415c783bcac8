/** This id has its own file, so that importing it does not load the whole agent. */
export const COPILOT_CHAT = 'copilot-chat';
