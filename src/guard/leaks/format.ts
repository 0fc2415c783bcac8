/** An argument written as markup. Its type is the schema's to say, unless the format does. */
export interface Parameter {
  readonly key: string;
  readonly text: string;
  readonly isString?: boolean | undefined;
}

/** How one family of models writes a call when the server fails to parse it out of the text. */
export interface LeakFormat {
  readonly name: string;
  /** What a line that holds such a call starts with. Text is held back only while it could be one. */
  openers(toolNames: readonly string[]): readonly string[];
  /** Markup that may stand before, between and after calls. Sticky. */
  readonly wrapper?: RegExp;
  /** A call up to its arguments. The group that matches is the tool's name. Sticky. */
  readonly start: RegExp;
  /** What closes a call. Global. */
  readonly end: RegExp;
  /** Reads what stands between the two as JSON text or parameters. `undefined` if it is not whole. */
  read(body: string, following: string): string | readonly Parameter[] | undefined;
}
