/**
 * The servers that people run themselves. Each is known by the `owned_by` that it gives its models.
 */
const OWNERS = {
  library: 'Ollama',
  organization_owner: 'LM Studio',
  llamacpp: 'llama.cpp',
  vllm: 'vLLM',
  sglang: 'SGLang',
} as const;

/** The kind of server. `hosted` means a third party's, whose flags the user cannot set. */
export type ServerKind = (typeof OWNERS)[keyof typeof OWNERS] | 'hosted';

export function serverOwning(owner: unknown): ServerKind | undefined {
  return Object.entries(OWNERS).find(([name]) => name === owner)?.[1];
}
