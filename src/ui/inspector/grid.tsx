import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

const OVERSCAN = 3;

export interface Column {
  readonly name: string;
  readonly class?: string;
  /** If set, the column's heading becomes a sort button. */
  readonly sort?: {
    readonly direction: 'ascending' | 'descending' | undefined;
    choose(this: void): void;
  };
}

interface GridProps<T> {
  readonly label: string;
  readonly class: string;
  readonly columns: readonly Column[];
  readonly rows: readonly T[];
  readonly rowHeight: number;
  readonly selected: string | undefined;
  /** If true, the grid takes the focus when it appears, unless the user is in another control. */
  readonly takesFocus?: boolean;
  onSelect(this: void, row: T): void;
  onOpen(this: void, row: T): void;
  /** Returns the function that draws each visible row's cells. */
  cellsFor(this: void, visible: readonly T[]): (row: T) => readonly ComponentChildren[];
  classOf?(this: void, row: T): string;
}

/** A table that draws only the rows in sight, and that the arrow keys move through. */
export function Grid<T extends { readonly id: string }>(props: GridProps<T>): JSX.Element {
  const { label, columns, rows, rowHeight, selected, onSelect, onOpen } = props;
  const [id, element] = [useId(), useRef<HTMLDivElement>(null)];
  const [{ top, height }, setWindow] = useState({ top: 0, height: 600 });
  const measure = (): void =>
    setWindow({ top: element.current?.scrollTop ?? 0, height: element.current?.clientHeight ?? 0 });
  const at = rows.findIndex((it) => it.id === selected);
  const perPage = Math.max(1, Math.floor(height / rowHeight) - 1);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    if (props.takesFocus && document.hasFocus() && document.activeElement === document.body)
      element.current?.focus();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const grid = element.current;
    if (!grid || at < 0) return;
    const [start, room] = [
      at * rowHeight,
      grid.clientHeight - (grid.firstElementChild?.clientHeight ?? 0) - rowHeight,
    ];
    const distance = Math.max(grid.scrollTop - start, start - room - grid.scrollTop);
    // After a jump, the row is positioned so that the rows after it are visible.
    if (distance > 0)
      grid.scrollTop =
        distance > rowHeight ? start - room / 3 : start < grid.scrollTop ? start : start - room;
    measure();
  }, [selected]);

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Record<string, number | undefined> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: perPage,
      PageUp: -perPage,
      End: Infinity,
      Home: -Infinity,
    };
    const step = event.key === 'Enter' ? 0 : steps[event.key];
    const row =
      step === undefined ? undefined : rows[Math.min(rows.length - 1, Math.max(0, at + step))];
    if (!row || event.target !== element.current) return;
    event.preventDefault();
    (step === 0 ? onOpen : onSelect)(row);
  }

  const inSight = Math.min(Math.floor(top / rowHeight), Math.max(0, rows.length - 1));
  const [first, end] = [Math.max(0, inSight - OVERSCAN), inSight + perPage + 1 + OVERSCAN];
  const cellsOf = props.cellsFor(rows.slice(inSight, inSight + perPage + 1));
  return (
    <div
      ref={element}
      class={`grid ${props.class}`}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={at >= first && at < end ? `${id}-${at}` : undefined}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div role="row" class="head" aria-rowindex={1}>
        {columns.map(({ name, class: type, sort }) => (
          <div role="columnheader" class={type} aria-sort={sort?.direction}>
            {sort ? <button onClick={sort.choose}>{name}</button> : name}
          </div>
        ))}
      </div>
      <div
        role="rowgroup"
        style={{ height: `${rows.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}
      >
        {rows.slice(first, end).map((row, offset) => (
          <div
            key={row.id}
            id={`${id}-${first + offset}`}
            role="row"
            class={props.classOf?.(row)}
            style={{ height: `${rowHeight}px` }}
            aria-rowindex={first + offset + 2}
            aria-selected={row.id === selected}
            onClick={() => onOpen(row)}
          >
            {cellsOf(row).map((cell, column) => (
              <div role="gridcell" class={columns[column]?.class}>
                {cell}
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
