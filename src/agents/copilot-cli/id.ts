/** Apart from the agent, so that the hook need not load all of that. */
export const COPILOT_CLI = 'copilot-cli';
