import { plot, type PlotOptions, type RenderFunction } from '@observablehq/plot';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const STEPS: Record<string, number | undefined> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
};

/** Makes each of a mark's shapes a button. */
export function asButtons<T>(
  data: readonly T[],
  labelOf: (item: T) => string,
  onOpen: (item: T) => void,
): { render: RenderFunction } {
  return {
    render(index, scales, values, dimensions, context, next) {
      const group = next?.(index, scales, values, dimensions, context) ?? null;
      for (const [at, shape] of Array.from(group?.children ?? []).entries()) {
        const item = data[index[at] ?? 0] as T;
        for (const [name, value] of Object.entries({
          role: 'button',
          tabindex: '-1',
          'aria-label': labelOf(item),
        }))
          shape.setAttribute(name, value);
        shape.appendChild(document.createElementNS(shape.namespaceURI, 'title')).textContent =
          labelOf(item);
        shape.addEventListener('click', () => onOpen(item));
      }
      return group;
    },
  };
}

/** A chart that is one tab stop. The arrow keys move among its marks, and Enter opens one. */
export function Chart({
  label,
  optionsFor,
}: {
  label: string;
  optionsFor(this: void, width: number): PlotOptions;
}): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const marks = (): SVGElement[] => [
    ...(element.current?.querySelectorAll<SVGElement>('[role=button]') ?? []),
  ];
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(element.current?.clientWidth ?? 0));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const focused = marks().findIndex((it) => it === document.activeElement);
    const chart = plot({ width, ...optionsFor(width) });
    // The page's policy allows no style element, and a label on a plain group means nothing to a
    // screen reader.
    chart.querySelector('style')?.remove();
    for (const group of chart.querySelectorAll('g[aria-label]'))
      group.removeAttribute('aria-label');
    element.current?.replaceChildren(chart);
    marks()[0]?.setAttribute('tabindex', '0');
    marks()[focused]?.focus();
  });
  function onKeyDown(event: KeyboardEvent): void {
    const at = marks().findIndex((it) => it === event.target);
    const step = STEPS[event.key];
    if (event.key === 'Enter' || event.key === ' ')
      marks()[at]?.dispatchEvent(new MouseEvent('click'));
    else if (step === undefined) return;
    else marks()[at + step]?.focus();
    event.preventDefault();
  }
  return <div ref={element} class="chart" role="group" aria-label={label} onKeyDown={onKeyDown} />;
}
