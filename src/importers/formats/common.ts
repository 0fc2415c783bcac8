import { asText } from '../../engine/fields';
import { toolsIn } from '../../history/schema-file';

/** Logs give times as ISO text or as a number. As milliseconds, a small one would be before 1974. */
export function timeOf(value: unknown): string {
  const time = typeof value === 'number' ? value * (value < 1e11 ? 1000 : 1) : asText(value);
  const date = new Date(time);
  return (Number.isNaN(date.getTime()) ? new Date(0) : date).toISOString();
}

export function argumentsOf(value: unknown): string | object {
  return typeof value === 'string' || (typeof value === 'object' && value !== null)
    ? value
    : (JSON.stringify(value) ?? '');
}

/** Copilot Chat makes a model's ids unique with a suffix. */
export function withoutSuffix(id: unknown): string {
  return asText(id).replace(/__vscode-\d+$/, '');
}

export function schemasByName(tools: unknown): Map<string | undefined, object | undefined> {
  return new Map(toolsIn(tools).map(({ name, inputSchema }) => [name, inputSchema]));
}
