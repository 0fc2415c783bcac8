/** Who can reject a tool, by the name that `--target` takes. */
export const TARGETS = {
  openai: 'OpenAI',
  anthropic: 'Anthropic',
  copilot: 'Copilot',
  gemini: 'Gemini',
  bedrock: 'Bedrock',
  deepseek: 'DeepSeek',
  moonshot: 'Moonshot',
  xai: 'xAI',
  ollama: 'Ollama',
  'llama.cpp': 'llama.cpp',
  'lm-studio': 'LM Studio',
  'claude-code': 'Claude Code',
  codex: 'Codex',
  cursor: 'Cursor',
  'openai-strict': "OpenAI's strict mode",
  'anthropic-strict': "Anthropic's strict mode",
  'deepseek-strict': "DeepSeek's strict mode",
} as const;
export type Target = keyof typeof TARGETS;

/** A problem with one of these targets is reported as an error for everyone. */
export const MAIN_TARGETS: readonly Target[] = ['openai', 'anthropic', 'copilot'];

export const EFFECTS = {
  'request-fails': 'the whole request fails',
  'older-builds-fail': 'the whole request fails in older builds',
  'server-dropped': "all of the server's tools are dropped",
  'tool-dropped': 'the tool is dropped',
  rewritten: 'it is rewritten',
  'may-fail': 'the request may fail, but that is not confirmed',
  'not-enforced': 'it is accepted, but may not be enforced',
} as const;
export type Effect = keyof typeof EFFECTS;

export type Rejections = { readonly [target in Target]?: Effect };

/**
 * Whether an effect is a real rejection. Others are shown only on request, and are never errors.
 */
export function isRejection(effect: Effect | undefined): boolean {
  return effect !== undefined && effect !== 'may-fail' && effect !== 'not-enforced';
}

export function isStrictMode(target: string): boolean {
  return target.endsWith('-strict');
}

export function isTarget(name: string): name is Target {
  return Object.hasOwn(TARGETS, name);
}
