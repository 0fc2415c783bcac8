import type { JsonPath } from '../json-path';
import { declares, type Shape } from './shape';

/** Looks up the schema for text that is still being parsed, which starts at `origin`. */
export class SchemaLookup {
  constructor(
    private readonly origin: JsonPath,
    private readonly shapes: readonly Shape[],
  ) {}

  /** Every shape that the value at `path` could end up with, once the value rules have run. */
  shapesAt(path: JsonPath): readonly Shape[] {
    const { parent, key } = path;
    const shapes = path === this.origin || !parent ? this.shapes : this.below(parent, key);
    // A lone item may stand for its list.
    const items = shapes.flatMap((shape) => (shape.wants('array') ? shape.item(0).shapes : []));
    return [...new Set([...shapes, ...items])];
  }

  declares(path: JsonPath, key: string): boolean {
    return declares(this.shapesAt(path), key);
  }

  /** Whether the schema requires a list or an object at `path`, ignoring null. */
  wantsContainer({ parent, key }: JsonPath): boolean {
    const shapes = parent ? this.below(parent, key) : [];
    return shapes.length > 0 && shapes.every((shape) => shape.types && !shape.wants('string'));
  }

  private below(parent: JsonPath, key: string | number): readonly Shape[] {
    const shapes = this.shapesAt(parent);
    if (typeof key === 'number') return shapes.flatMap((shape) => shape.item(key).shapes);
    // An undeclared key at the top may be an envelope around the real arguments.
    if (parent === this.origin && !this.declares(parent, key)) return shapes;
    return shapes.flatMap((shape) => shape.field(shape.fieldsSpelledLike(key)[0] ?? key).shapes);
  }
}
