import type { Api } from '../wire/protocols';

export interface Preset {
  readonly label: string;
  /** The URL, which is empty if the user has to supply it. */
  readonly url: string;
  readonly api?: Api;
}

export const PRESETS: readonly Preset[] = [
  { label: 'Ollama', url: 'http://localhost:11434/v1' },
  { label: 'LM Studio', url: 'http://localhost:1234/v1' },
  { label: 'llama.cpp', url: 'http://localhost:8080/v1' },
  { label: 'llama.cpp on port 9931', url: 'http://localhost:9931/v1' },
  { label: 'vLLM', url: 'http://localhost:8000/v1' },
  { label: 'OpenRouter', url: 'https://openrouter.ai/api/v1' },
  { label: 'DeepSeek', url: 'https://api.deepseek.com/v1' },
  { label: 'Kimi', url: 'https://api.moonshot.ai/v1' },
  { label: 'GLM', url: 'https://api.z.ai/api/paas/v4' },
  { label: 'GLM Coding Plan', url: 'https://api.z.ai/api/coding/paas/v4' },
  { label: 'MiniMax', url: 'https://api.minimax.io/anthropic/v1', api: 'anthropic' },
  { label: 'Another OpenAI-compatible server', url: '' },
  { label: 'Another Anthropic-style server', url: '', api: 'anthropic' },
];
