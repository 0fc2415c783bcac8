import type { Place } from '../place';
import { declares, type Shape } from './shape';

/** The schema's view of text that is still being read, which starts at `origin`. */
export class Guide {
  constructor(
    private readonly origin: Place,
    private readonly shapes: readonly Shape[],
  ) {}

  /** Every shape that the value at `place` could end up with, once the value rules have run. */
  shapesAt(place: Place): readonly Shape[] {
    const { parent, key } = place;
    const shapes = place === this.origin || !parent ? this.shapes : this.below(parent, key);
    // A lone item may stand for its list.
    const items = shapes.flatMap((shape) => (shape.wants('array') ? shape.item(0).shapes : []));
    return [...new Set([...shapes, ...items])];
  }

  declares(place: Place, key: string): boolean {
    return declares(this.shapesAt(place), key);
  }

  private below(parent: Place, key: string | number): readonly Shape[] {
    const shapes = this.shapesAt(parent);
    if (typeof key === 'number') return shapes.flatMap((shape) => shape.item(key).shapes);
    // An undeclared key at the top may be an envelope around the real arguments.
    if (parent === this.origin && !this.declares(parent, key)) return shapes;
    return shapes.flatMap((shape) => shape.field(shape.fieldsSpelledLike(key)[0] ?? key).shapes);
  }
}
