import { isObject, typeOf, type JsonType } from '../../util/json';
import { foldName } from '../../util/text';
import { Choices } from './choices';
import { compilePattern, type Pattern } from './patterns';
import type { Schema } from './schema';

/** What a schema says about one place in the arguments. */
export interface SchemaNode {
  accepts(value: unknown): boolean;
  /** Why the value is not accepted, in Ajv's terms. */
  errors(value: unknown): readonly ValidationError[];
  /** The alternatives, with every `$ref`, `allOf` and union resolved. */
  readonly shapes: readonly Shape[];
}

export interface ValidationError {
  readonly keyword?: string;
  readonly instancePath?: string;
  readonly params?: Readonly<Record<string, unknown>>;
}

/** One alternative of a schema: all of its `parts` apply at once. */
export class Shape {
  /** The allowed types, or undefined if any type is allowed. */
  readonly types: readonly JsonType[] | undefined;
  readonly choices: readonly unknown[] | undefined;
  readonly required: readonly string[];
  readonly minItems: number;
  readonly fields: ReadonlySet<string>;
  /** True if undeclared keys are data rather than mistakes. */
  readonly isMap: boolean;
  /** True if undeclared keys are refused, which happens only with `strict`. */
  readonly isClosed: boolean;
  readonly tupleLength: number;

  private readonly choiceSet: Choices | undefined;
  private knownTags: [string, Shape][] | undefined;
  private readonly children = new Map<string | number, SchemaNode>();
  private readonly patterns = new Map<string, Pattern>();
  private readonly fieldsByFoldedName = new Map<string, string[]>();

  constructor(
    readonly parts: readonly Schema[],
    private readonly nodeFor: (schemas: readonly Schema[]) => SchemaNode,
  ) {
    this.choices = intersect(parts.map((part) => part.enum));
    this.choiceSet = this.choices && new Choices(this.choices);
    this.types =
      intersect(
        parts.map(({ type }) => (type?.includes('number') ? [...type, 'integer'] : type)),
      ) ??
      (this.choices && [...new Set(this.choices.map(typeOf))]);
    this.required = [...new Set(parts.flatMap((part) => part.required ?? []))];
    this.minItems = Math.max(0, ...parts.map((part) => part.minItems ?? 0));
    this.tupleLength = Math.max(0, ...parts.map((part) => part.prefixItems?.length ?? 0));
    const declared = parts.flatMap((part) => Object.keys(part.properties ?? {}));
    this.fields = new Set([...declared, ...this.required]);
    this.isMap =
      this.fields.size === 0 ||
      parts.some((part) => part.patternProperties ?? isObject(part.additionalProperties));
    this.isClosed = parts.some((it) => it.additionalProperties === false && !it.patternProperties);
    for (const field of this.fields) {
      this.fieldsByFoldedName.set(foldName(field), [...this.fieldsSpelledLike(field), field]);
    }
  }

  /** Whether the schema explicitly names this type, as opposed to allowing any. */
  wants(type: JsonType): boolean {
    return this.types?.includes(type) ?? false;
  }

  /** Checks the value's type and choice, but nothing inside it. */
  admits(value: unknown): boolean {
    if (this.types && !this.types.includes(typeOf(value))) return false;
    return this.choiceSet?.has(value) ?? true;
  }

  choicesSpelledLike(text: string): readonly string[] {
    return this.choiceSet?.spelledLike(text) ?? [];
  }

  /**
   * The fields that allow only listed values, by which the alternatives of a union are told apart.
   */
  get tags(): readonly (readonly [key: string, shape: Shape])[] {
    return (this.knownTags ??= [...this.fields].flatMap((key): [string, Shape][] => {
      const [only, ...others] = this.field(key).shapes;
      return only?.choices && others.length === 0 ? [[key, only]] : [];
    }));
  }

  hasUnknownKey(object: object): boolean {
    for (const key in object) if (!this.fields.has(key)) return true;
    return false;
  }

  /** The declared fields that differ from `name` only in case and separators. */
  fieldsSpelledLike(name: string): readonly string[] {
    return this.fieldsByFoldedName.get(foldName(name)) ?? [];
  }

  field(name: string): SchemaNode {
    const find = (): SchemaNode =>
      this.nodeFor(this.parts.flatMap((part) => this.schemasOfField(part, name)));
    return this.children.get(name) ?? (this.fields.has(name) ? this.remember(name, find) : find());
  }

  item(index: number): SchemaNode {
    return this.remember(Math.min(index, this.tupleLength), () =>
      this.nodeFor(
        this.parts.flatMap<Schema>((part) => part.prefixItems?.[index] ?? part.items ?? []),
      ),
    );
  }

  private remember(key: string | number, find: () => SchemaNode): SchemaNode {
    let child = this.children.get(key);
    if (!child) this.children.set(key, (child = find()));
    return child;
  }

  private schemasOfField(part: Schema, name: string): Schema[] {
    const schemas = Object.entries(part.patternProperties ?? {})
      .filter(([source]) => this.pattern(source).test(name))
      .map(([, schema]) => schema);
    const declared = Object.hasOwn(part.properties ?? {}, name) && part.properties?.[name];
    if (declared) schemas.push(declared);
    if (schemas.length === 0 && part.additionalProperties) schemas.push(part.additionalProperties);
    return schemas;
  }

  private pattern(source: string): Pattern {
    const pattern = this.patterns.get(source) ?? compilePattern(source);
    this.patterns.set(source, pattern);
    return pattern;
  }
}

/** Whether any of the shapes has this field, in any spelling. */
export function declares(shapes: readonly Shape[], key: string): boolean {
  return shapes.some((shape) => shape.fieldsSpelledLike(key).length > 0);
}

/** The alternatives for one field or item of any of `shapes`, each once. */
export function shapesBelow(
  shapes: readonly Shape[],
  childOf: (shape: Shape) => readonly Shape[],
): readonly Shape[] {
  const [only] = shapes;
  return only && shapes.length === 1 ? childOf(only) : [...new Set(shapes.flatMap(childOf))];
}

function intersect<T>(lists: readonly (readonly T[] | undefined)[]): readonly T[] | undefined {
  const [first, ...rest] = lists.filter((list) => list !== undefined);
  const others = rest.map((list) => new Choices(list));
  return first?.filter((item) => others.every((it) => it.has(item)));
}
