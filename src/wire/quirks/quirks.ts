import { asObjects, omit } from '../../util/fields';
import { isList, type JsonObject } from '../../util/json';
import { anyId, shortId } from '../call-ids';
import type { ProtocolName } from '../protocol';
import { withPlainTools } from '../responses/declared-tools';
import { withCallIds, withLegalNames, withReadableArguments } from './calls';
import type { HistoryMend } from './entries';
import { withPairedResults } from './pairing';
import { plainSchema } from './plain-schema';
import { withoutReasoning, withReasoning } from './reasoning';
import { withOneSystemPrompt, withoutRepeatedRoles, withReplyAfterResults } from './roles';
import { bareSchema, typedSchema, withSchemas } from './schemas';

/** Something that some servers reject, and what to send them instead. */
export interface Quirk {
  /** Matches the errors that reveal the quirk. A match counts only if `mend` changes something. */
  readonly sign: RegExp;
  /** Tells the user what was rejected and what is sent instead. Unset for Toolmend's own fields. */
  readonly notice?: readonly [rejected: string, sent: string];
  /** True if the quirk applies only to the current set of tools. */
  readonly isAboutSchemas?: true;
  mend(body: JsonObject, api: ProtocolName): JsonObject;
}

function inHistory(mend: HistoryMend): Quirk['mend'] {
  return (body, api) => {
    const field = api === 'responses' ? 'input' : 'messages';
    return isList(body[field]) ? { ...body, [field]: mend(asObjects(body[field]), api) } : body;
  };
}

const anyOf = (...signs: RegExp[]): RegExp =>
  new RegExp(signs.map((it) => it.source).join('|'), 'i');
const ALTERNATION = /(?:roles? (?:must|should)|requests) alternate|roles must be alternating/;

/** The quirks that apply to any client's request, in the order in which they are mended. */
export const QUIRKS: readonly Quirk[] = [
  {
    // These errors come from llama.cpp, Ollama and vLLM on the Responses API.
    sign: anyOf(
      /custom_tool_call|additional_tools|cannot determine type of 'item'|unknown input item type/,
      /'type' of tool must be|(?:tools?\b.{0,40}type|unknown variant).{0,60}(?:namespace|custom)/,
    ),
    notice: ['a namespace of tools or a free-form tool', 'plain functions in their place'],
    mend: withPlainTools,
  },
  {
    // The Python JSON errors come from vLLM and SGLang, and the missing `items` from GLM's
    // chat template.
    sign: anyOf(
      /tool.?call arguments|function.{0,3}arguments|arguments.{0,40}json|tool_use\.input/,
      /unterminated string|expecting (?:value|property name|'.' delimiter)|invalid control character|invalid \\escape|extra data: line/,
      /only get item pairs from a mapping|invalid json.{0,20}eof|unexpected (?:end of (?:json|data)|character: line)|can't find closing/,
      /invalid \\uXXXX escape|illegal trailing comma|'(?:str|list) object' has no attribute 'items'/,
    ),
    notice: ['an earlier call whose arguments are not JSON', 'that call without its arguments'],
    mend: inHistory(withReadableArguments),
  },
  {
    sign: anyOf(
      /(?:function|tool_use|input\W\d+\W?)\.name\W.{0,40}(?:match|empty|too long|at most|at least)/,
      /function name (?:was|is invalid)|invalid (?:function|tool) name/,
    ),
    notice: ['an earlier call whose name no tool can have', 'that name with underscores'],
    mend: inHistory(withLegalNames),
  },
  {
    sign: /(?:tool_use|call).{0,3}ids?\b.{0,30}(?:unique|duplicate)|duplicate.{0,30}(?:call|tool_use).?id|call id has to be defined/i,
    notice: ['a call without an id of its own', 'a new id for it'],
    mend: inHistory(withCallIds(anyId)),
  },
  {
    // These errors come from Mistral and its chat templates, OpenAI's length limit, and Anthropic.
    sign: anyOf(
      /tool.?call.?ids?\b.*length (?:of )?9|(?:tool_calls\W\d+\W+id|call_id)\W+string too long/,
      /tool_use[._]id: string should match/,
    ),
    notice: ["the form of a call's id", 'ids of nine letters or digits'],
    mend: inHistory(withCallIds(shortId)),
  },
  {
    sign: anyOf(
      /must be (?:a response to a prece+ding|followed by tool)|did not have response messages|insufficient tool messages/,
      /without .?tool_result|unexpected .?tool_use_id|corresponding .?tool_(?:use|result)/,
      /missing corresponding tool call|does not match any tool call|call and result not match|tool call id is invalid/,
      /function_response\.name|no call message found/,
      ALTERNATION,
      /no tool (?:call|output) found|not the same number of function calls|number of function response/,
      /tool.?(?:call)?.?id.{0,80}not found|tool (?:call )?result does not follow|unexpected tool call id/,
      /unexpected role 'tool' after|tool role, but there was no previous|function (?:response|call) turn comes immediately/,
      /no tool calls but found tool output|invalid messages at \d|tool messages need a/,
    ),
    notice: [
      'a call without its result, or a result without its call',
      'word that the result is missing, or the result as a quotation',
    ],
    mend: inHistory(withPairedResults),
  },
  {
    // These errors come from DeepSeek and Kimi.
    sign: anyOf(
      /^(?=.*(?:reasoning_(?:content|text)|thinking mode)).*(?:missing|must be passed|required)/,
      /message without reasoning_content/,
    ),
    notice: ['an earlier reply without its reasoning', 'blank reasoning there'],
    mend: inHistory(withReasoning),
  },
  {
    sign: /^(?=.*reasoning(?:_content|_details|['"`:])).*(?:unsupported|not (?:permitted|allowed|supported)|unknown|extra)/i,
    notice: ['reasoning in the history', 'no reasoning'],
    mend: inHistory(withoutReasoning),
  },
  {
    sign: anyOf(
      /system (?:message|prompt|role)s?\b.{0,40}(?:beginning|first|start|not (?:allowed|supported))|(?:only )?one system message/,
      /(?:role|variant).{0,20}\W(?:system|developer)\W|should be \W?user\W? or \W?assistant|(?:unexpected|invalid|unknown) message role/,
      /only user\b.{0,30} roles are supported/,
      ALTERNATION,
    ),
    notice: [
      'a system message that is not the first message',
      "one system prompt, and later ones as the user's",
    ],
    mend: withOneSystemPrompt,
  },
  {
    sign: anyOf(
      /(?:successive|consecutive).{0,30}(?:user|assistant|messages)|role 'user' after role 'user'/,
      ALTERNATION,
    ),
    notice: ['two messages in a row with the same role', 'one message in their place'],
    mend: inHistory(withoutRepeatedRoles),
  },
  {
    sign: anyOf(/role 'user' after role 'tool'/, ALTERNATION),
    notice: ["a user's message straight after a tool's result", 'an empty reply between them'],
    mend: inHistory(withReplyAfterResults),
  },
  {
    // These errors come from Moonshot and Ollama.
    sign: /moonshot flavored json schema|tools\.function\.parameters|Go struct field Tool(?:Property|FunctionParameters)\b/i,
    notice: ["a tool's schema", 'simpler schemas. Calls are still checked against the originals'],
    isAboutSchemas: true,
    mend: (body) => withSchemas(body, plainSchema),
  },
  {
    // These errors come from llama.cpp, LM Studio, vLLM, SGLang, Mistral, OpenAI, DeepSeek,
    // Anthropic, Gemini and xAI.
    sign: anyOf(
      /schema conversion failed|failed to parse grammar|unrecognized schema|error resolving ref|pattern must start with|grammar error/,
      /invalid (?:json |function |tool )?schema(?! for response_format)|input_schema|function_?declarations/,
      /invalid 'parameters' schema|parameters is empty|"function",\s*"parameters"/,
      /not supported by xgrammar|json schema into a grammar|invalid structural tag/,
      /failed to compile (?:json|structural_tag) grammar|'parameters' schema is too deeply nested/,
    ),
    notice: ["a tool's schema", 'simpler schemas. Calls are still checked against the originals'],
    isAboutSchemas: true,
    mend: (body) => withSchemas(body, bareSchema),
  },
  {
    // Ollama's first template for gpt-oss, which copies of the model still have, fails on a
    // parameter without a type.
    sign: /index \$prop\.Type 0/,
    notice: ["a tool's schema", 'simpler schemas. Calls are still checked against the originals'],
    isAboutSchemas: true,
    mend: (body) => withSchemas(body, typedSchema),
  },
];

/**
 * The quirks for requests that Toolmend writes itself. A client's choice of these fields is kept.
 */
export const ENDPOINT_QUIRKS: readonly Quirk[] = [
  ...QUIRKS,
  { sign: /stream_options/, mend: (body) => omit(body, 'stream_options') },
  // Kimi rejects `tool_choice` while thinking is on.
  { sign: /tool.?choice/i, mend: (body) => omit(body, 'tool_choice') },
  // OpenAI's reasoning models may reject tools unless reasoning is off.
  {
    sign: /tools with reasoning_effort|set reasoning_effort to \W?none/i,
    mend: (body) => (body.tools ? { ...body, reasoning_effort: 'none' } : body),
  },
  {
    sign: /max_tokens.*\buse \W?max_completion_tokens/i,
    mend: ({ max_tokens: limit, ...body }) =>
      limit === undefined ? body : { max_completion_tokens: limit, ...body },
  },
];
