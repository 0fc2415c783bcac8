import type { JsonObject } from '../util/json';
import type { RepairKind, WarningKind } from './kinds';

export interface Tool {
  readonly name: string;
  /** This is only read to see whether the tool asks for comments in place of unchanged code. */
  readonly description?: string | undefined;
  /** The schema is read once and cached. To change it, pass a new object. */
  readonly inputSchema?: object | undefined;
}

export const TRUNCATION_MODES = ['refuse', 'close-braces', 'complete'] as const;

export interface CheckOptions {
  /** Enforces every schema keyword, not only `type`, `required`, `enum`, `const` and `minItems`. */
  readonly strict?: boolean;
  /** True if the provider stopped at its token limit while writing this call. */
  readonly cutOff?: boolean;
  /** What to do with text that ends early. The default is `close-braces`. */
  readonly truncation?: (typeof TRUNCATION_MODES)[number];
  readonly disabledRepairs?: readonly string[];
  /** More names of fields that hold a file path. */
  readonly pathFields?: readonly string[];
  /** More names of list fields that replace the tool's whole state. */
  readonly stateReplacingFields?: readonly string[];
  /**
   * Set this if you run `input` rather than `json`. A repair that would round an integer is
   * refused.
   */
  readonly exactInput?: boolean;
  /** Adds `warnings` to a verdict that lets the call run. */
  readonly warnings?: boolean;
}

/** Replaces `raw.slice(start, end)` with `text`. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export const REPAIR_ACTIONS = ['replace', 'remove', 'rename', 'merge'] as const;
export type RepairAction = (typeof REPAIR_ACTIONS)[number];

export interface Repair {
  readonly kind: RepairKind;
  /** The repaired path, such as `edits[0].oldText`. Empty for the arguments as a whole. */
  readonly path: string;
  readonly reason: string;
  /** The edit, if this repairs the raw text. Repairs of the same string share one edit. */
  readonly edit?: TextEdit;
  /**
   * For a repair of a value, what was done at `path`. `replace`: `before` became `after`. `remove`:
   * the field, which held `before`, was left out. `rename`: the key `before` became `after`.
   * `merge`: the keys listed in `before` became one field that holds `after`.
   */
  readonly action?: RepairAction;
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

/** Something that looks damaged in a call that may run. A warning never changes the call. */
export interface Warning {
  readonly kind: WarningKind;
  readonly path: string;
  /** One or two sentences, addressed to the model. */
  readonly message: string;
}

/** The fields of every verdict that lets the call run. */
export interface Accepted {
  readonly input: JsonObject;
  /**
   * `input` as JSON text with every digit kept. It is the model's own text if nothing was repaired.
   */
  readonly json: string;
  readonly repairs: readonly Repair[];
  /** Present only if the `warnings` option is set. */
  readonly warnings?: readonly Warning[];
}

export interface Valid extends Accepted {
  readonly outcome: 'valid';
}

export interface Repaired extends Accepted {
  readonly outcome: 'repaired';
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

/**
 * The verdict on an unchecked call. Its `repairs` are those needed to read the text as an object.
 */
export interface Unchecked extends Accepted {
  readonly outcome: 'unchecked';
  readonly reason: string;
}

export type Verdict = Valid | Repaired | Refused | Unchecked;
export type Outcome = Verdict['outcome'];
