import type { ServerKind } from '../upstream/servers';

type Fixes = { readonly [server in ServerKind]?: string };

const TOOL_PARSER: Fixes = {
  'llama.cpp':
    'Start it with --jinja, and if the model has no template for tools, with --chat-template-file.',
  vLLM: "Start it with --enable-auto-tool-choice and the model's own --tool-call-parser.",
  SGLang: "Start it with the model's own --tool-call-parser.",
  Ollama: 'Update it, and pull a model that has the "tools" tag.',
  'LM Studio': 'Update it and its runtime, and choose a model that is marked for tool use.',
};
const CONTEXT: Fixes = {
  'llama.cpp':
    'Start it with --ctx-size 65536, and with --parallel 1 so that no other slot shares that.',
  vLLM: 'Start it with --max-model-len 65536.',
  SGLang: 'Start it with --context-length 65536.',
  Ollama:
    "Raise the context length in the app's settings, or start it with OLLAMA_CONTEXT_LENGTH=65536.",
  'LM Studio': 'Load the model again with a context length of 65,536.',
};
const SERVER_LOG = "Look at the server's log, and at any proxy in between.";
const BETTER_MODEL = 'Try a larger or less quantised model, or a lower temperature.';

/**
 * The reasons why a task can go wrong. `fix` applies to any server, and `fixes` to specific ones.
 */
const CAUSES = {
  'tools-off': {
    text: 'The server does not have tool calls turned on for this model.',
    fix: 'Turn them on, or choose another model.',
    fixes: TOOL_PARSER,
  },
  'tools-ignored': {
    text: 'The tools never reach the model, since its chat template has no place for them.',
    fix: 'Use a model and a template that support tools.',
    fixes: TOOL_PARSER,
  },
  'no-call': {
    text: 'The model was not trained for tools, or the server does not show them to it.',
    fix: 'Choose a model that is made for tool calls.',
    fixes: TOOL_PARSER,
  },
  unparsed: {
    text: "The server does not know the model's format for calls, and leaves them in the text.",
    fix: 'Set the parser for this model.',
    fixes: TOOL_PARSER,
  },
  'parser-failed': {
    text: "The server could not parse its own model's call.",
    fix: 'Update the server, and check that its parser is the one for this model.',
    fixes: TOOL_PARSER,
  },
  template: {
    text: "The model's chat template cannot render this conversation.",
    fix: "Update the model's files, or use another template.",
    fixes: TOOL_PARSER,
  },
  'result-ignored': {
    text: "The model does not see the tool's result, as when its chat template drops it.",
    fix: 'Use a model and a template that support tools.',
    fixes: TOOL_PARSER,
  },
  reasoning: {
    text: "The server does not accept the model's reasoning back.",
    fix: 'Update the server, or turn reasoning off for this model.',
  },
  'context-small': {
    text: "The model's context is too small for an agent.",
    fix: 'Give it a context of 65,536 tokens, or choose a model that has one.',
    fixes: CONTEXT,
  },
  'context-cut': {
    text: 'The server cuts a long prompt in silence, so an agent would lose its instructions.',
    fix: 'Give the model a context of 65,536 tokens.',
    fixes: CONTEXT,
  },
  'loses-track': {
    text: "The model does not keep track of so much, since by the server's count the prompt was not cut.",
    fix: BETTER_MODEL,
  },
  'never-ends': {
    text: "The model wrote until this test's output limit: it thinks at length, or its template does not stop it.",
    fix: "Turn reasoning down, or update the model's files.",
  },
  'server-limit': {
    text: "The server ended the reply before the limit that it was sent. It has a lower one of its own, or the model's context is full.",
    fix: "Raise the server's limit on a reply's tokens, or its context.",
    fixes: {
      'llama.cpp': 'Start it without --n-predict, and check --ctx-size.',
      vLLM: "Look for max_new_tokens in --override-generation-config and in the model's generation_config.json.",
      Ollama: "Look for num_predict in the model's Modelfile.",
    },
  },
  'own-limit': {
    text: `The reply reached the limit in the endpoint's "body", which is low for an agent.`,
    fix: 'Raise max_tokens there, or remove it.',
  },
  'model-limit': {
    text: "The reply reached the model's output limit, which is low for an agent. It is at most a quarter of the context.",
    fix: 'Give the model a context of 65,536 tokens, and a larger "maxOutputTokens" if you have set one.',
    fixes: CONTEXT,
  },
  empty: { text: 'The server ends its reply without any text or call.', fix: SERVER_LOG },
  dropped: {
    text: 'The server or a proxy breaks off its reply, as when it runs out of memory.',
    fix: SERVER_LOG,
  },
  blocked: {
    text: 'The model or a content filter refuses a harmless request.',
    fix: 'Choose another model.',
  },
  silent: {
    text: 'The server has stopped, or is too slow for this prompt.',
    fix: `Check that it runs, and that the model fits in memory. ${SERVER_LOG}`,
  },
  'no-access': {
    text: 'The server lacks this model, or the key may not use it.',
    fix: "Check the model's id and the key.",
  },
  limit: { text: 'The account is at a limit of rate or credit.', fix: 'Wait, or raise the limit.' },
  unavailable: {
    text: 'The server is busy, or is still loading the model.',
    fix: 'Wait, and test again.',
  },
  'wrong-address': {
    text: "Something other than the model's API answers at this address.",
    fix: 'Check the URL and the kind of API, and any proxy in between.',
  },
  'server-error': {
    text: 'The server fails, or rejects the request, for a reason of its own.',
    fix: SERVER_LOG,
  },
  'no-arguments': {
    text: "The server's parser loses a call's arguments, or the model writes none.",
    fix: 'Update the server, and check that its parser is the one for this model.',
    fixes: TOOL_PARSER,
  },
  'doubled-calls': {
    text: 'The server or a proxy sends calls twice, or the model repeats itself.',
    fix: 'Update the server and any proxy in between, or try another model.',
  },
  'bad-arguments': { text: "The model does not keep to the tool's schema.", fix: BETTER_MODEL },
  'unknown-tool': { text: 'The model calls tools that it was not offered.', fix: BETTER_MODEL },
  'one-call': {
    text: 'The model or its template makes one call at a time. That costs rounds, but does no harm.',
    fix: 'Nothing needs to change.',
  },
  'wrong-answer': { text: 'The model did not follow the request exactly.', fix: BETTER_MODEL },
} satisfies Record<string, { text: string; fix: string; fixes?: Fixes }>;

export type CauseId = keyof typeof CAUSES;

/** These keep a task from being tried, and so say nothing about tools. */
const OBSTACLES = new Set<CauseId | undefined>([
  'no-access',
  'limit',
  'unavailable',
  'wrong-address',
]);

export const isObstacle = (id: CauseId | undefined): boolean => OBSTACLES.has(id);

export interface Diagnosis {
  readonly id: CauseId;
  /** The likeliest cause, which is not always the true one. */
  readonly cause: string;
  /** How to fix it, with a line for each server that has its own fix. */
  readonly fix: string;
}

/** Builds a diagnosis. If the server is unknown, it lists every server's fix. */
export function diagnosisOf(id: CauseId, server: ServerKind | undefined): Diagnosis {
  const { text, fix, fixes = {} }: { text: string; fix: string; fixes?: Fixes } = CAUSES[id];
  const each = Object.entries(fixes).flatMap(([name, words]) =>
    server === undefined || name === server ? [`${name}: ${words}`] : [],
  );
  return { id, cause: text, fix: [fix, ...each].join('\n') };
}
