import { OUTCOMES } from './record';
import type { Summary } from './summary';

/** The engine's outcomes, and the two fates that are worth looking for. */
export const STATUSES = [...OUTCOMES, 'rejected', 'failed'] as const;
export type Status = (typeof STATUSES)[number];

/** Every part that is set must match. */
export interface Filter {
  readonly status?: Status | undefined;
  readonly tool?: string | undefined;
  readonly model?: string | undefined;
  readonly kind?: string | undefined;
  readonly field?: string | undefined;
  readonly isRetry?: boolean | undefined;
  readonly isDemo?: boolean | undefined;
  /** Looked for in the tool's name, the model's and the raw arguments, in any letter case. */
  readonly text?: string | undefined;
}

export function hasStatus(call: Summary, status: Status): boolean {
  return call.outcome === status || call.fate === status;
}

/** All of the filter but its text. */
export function matches(call: Summary, filter: Filter): boolean {
  const { status, tool, model, kind, field, isRetry, isDemo } = filter;
  return (
    (status === undefined || hasStatus(call, status)) &&
    (tool === undefined || call.tool === tool) &&
    (model === undefined || call.model === model) &&
    (kind === undefined || call.kinds.includes(kind)) &&
    (field === undefined || call.fields.includes(field)) &&
    (isRetry === undefined || isRetry === (call.retryOf !== undefined)) &&
    (isDemo === undefined || isDemo === (call.source === 'demo'))
  );
}

export function patternFor(text: string): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
}

/** Empty when nothing is filtered. */
export function describeFilter({
  status,
  tool,
  model,
  kind,
  field,
  isRetry,
  isDemo,
  text,
}: Filter): string {
  const origin = isDemo === undefined ? '' : isDemo ? 'demo calls' : 'without the demo';
  const parts = [
    status,
    tool,
    model,
    kind,
    field,
    isRetry && 'retries',
    text && `"${text}"`,
    origin,
  ];
  return parts.filter(Boolean).join(', ');
}
