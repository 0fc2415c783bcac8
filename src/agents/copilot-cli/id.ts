/** This id has its own file, so that the hook need not load the whole agent. */
export const COPILOT_CLI = 'copilot-cli';
