export const REPAIR_KINDS = [
  'invalid-escape',
  'control-character',
  'unescaped-quote',
  'relaxed-syntax',
  'surrounding-text',
  'repeated-object',
  'missing-brace',
  'completed-truncation',
  'null-arguments',
  'double-encoded',
  'unwrap-envelope',
  'unflatten-keys',
  'null-for-optional',
  'json-array-parse',
  'empty-placeholder',
  'bare-string-wrap',
  'json-object-parse',
  'scalar-from-string',
  'number-to-string',
  'indexed-object',
  'single-item-wrap',
  'enum-spelling',
  'key-spelling',
  'markdown-autolink-path',
  'windows-path-escape',
  // Made by the guard, which sees the whole reply.
  'tool-name',
  'leaked-call',
] as const;

export type RepairKind = (typeof REPAIR_KINDS)[number];

export type JsonObject = Record<string, unknown>;

export interface Tool {
  readonly name: string;
  /** Read once. To change a schema, pass a new object. */
  readonly inputSchema?: object | undefined;
}

export interface CheckOptions {
  /** Every schema keyword blocks, not only `type`, `required`, `enum`, `const` and `minItems`. */
  readonly strict?: boolean;
  /** The provider stopped at its token limit while it wrote this call. */
  readonly cutOff?: boolean;
  /** What to do with text that ends early. The default is `close-braces`. */
  readonly truncation?: 'refuse' | 'close-braces' | 'complete';
  readonly disabledRepairs?: readonly string[];
  /** More names of fields that hold a file path. */
  readonly pathFields?: readonly string[];
  /** More names of list fields that replace the tool's whole state. */
  readonly stateReplacingFields?: readonly string[];
}

/** Replaces `raw.slice(start, end)` with `text`. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface Repair {
  readonly kind: RepairKind;
  /** Such as `edits[0].oldText`. Empty for the arguments as a whole. */
  readonly path: string;
  readonly reason: string;
  /** For a repair of the raw text. Repairs of the same string share one edit. */
  readonly edit?: TextEdit;
  /** For a repair of a value, or the old and new name of a key. */
  readonly before?: unknown;
  readonly after?: unknown;
}

export interface Problem {
  readonly kind:
    | 'missing'
    | 'mismatch'
    | 'constraint'
    | 'ambiguous'
    | 'unknown-field'
    | 'unknown-tool'
    | 'syntax'
    | 'limit';
  readonly path: string;
  /** One or two sentences, addressed to the model. */
  readonly message: string;
  /** Where in the raw text reading stopped. */
  readonly offset?: number;
}

export type Defect = 'truncated' | 'illegal-characters' | 'truncated-and-illegal' | 'malformed';

export interface Valid {
  readonly outcome: 'valid';
  readonly input: JsonObject;
  readonly repairs: readonly Repair[];
}

export interface Repaired {
  readonly outcome: 'repaired';
  readonly input: JsonObject;
  readonly repairs: readonly Repair[];
}

export interface Refused {
  readonly outcome: 'refused';
  readonly problems: readonly Problem[];
  readonly retryMessage: string;
  /** Set when the text was not JSON. */
  readonly defect?: Defect;
  /** Always empty: nothing is changed in a call that does not run. */
  readonly repairs: readonly Repair[];
}

export interface Unchecked {
  readonly outcome: 'unchecked';
  readonly input: JsonObject;
  readonly reason: string;
  /** What it took to read the text as an object. */
  readonly repairs: readonly Repair[];
}

export type Verdict = Valid | Repaired | Refused | Unchecked;
export type Outcome = Verdict['outcome'];
