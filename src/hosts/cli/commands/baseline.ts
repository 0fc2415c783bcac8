import { generalPath } from '../../../engine/json-path';
import { breakingChanges, REMOVED, SCHEMA_GONE, type Break } from '../../../tools/breaking-changes';
import type { ToolDefinition } from '../../../tools/definitions';
import { asObject } from '../../../util/fields';
import { messageOf, plural } from '../../../util/text';
import type { TestCase } from '../output/junit';
import type { Result } from '../output/replay-report';
import type { SchemaMatcher } from './schema-matcher';
import { paint, print, safeJson, safeLine } from '../output/terminal';
import { requireUsable } from '../input/tool-file';
import { UsageError } from '../usage-error';

/** Lists the breaking changes between the old tools and the new that no recorded call has shown. */
export class BaselineCheck {
  private readonly breaks = new Map<ToolDefinition, readonly Break[]>();

  constructor({ tools, oldTools }: SchemaMatcher, oldFile: string, file: string) {
    for (const old of oldTools) {
      const tool = tools.find(({ name }) => name === old.name);
      requireUsable(oldFile, old);
      if (tool) requireUsable(file, tool);
      this.breaks.set(old, breaksBetween(old, tool));
    }
  }

  get summary(): string {
    const { length } = [...this.breaks.values()].flat();
    return `${plural(length, 'breaking change')} that no call covers`;
  }

  cover(old: ToolDefinition, { now, breaks }: Result): void {
    const paths = [...breaks, ...(now.problems ?? []), ...now.repairs].map(({ path }) =>
      generalPath(path),
    );
    this.breaks.set(old, this.breaks.get(old)?.filter(({ path }) => !paths.includes(path)) ?? []);
  }

  /** Prints the changes that no call has shown, and returns a failed test for each. */
  async report(asJson: boolean): Promise<TestCase[]> {
    const testCases: TestCase[] = [];
    for (const [{ name: tool = '' }, breaks] of this.breaks) {
      if (breaks.length === 0) continue;
      const lines = breaks.map(({ message }) => `  ${safeLine(message)}\n`).join('');
      await print(
        asJson
          ? safeJson({ tool, change: 'now broken', worse: true, breaks })
          : `${paint('bold', safeLine(tool))} ${paint('red', 'breaking change')} (no call covers it)\n${lines}`,
      );
      for (const { path, message: detail } of breaks)
        testCases.push({
          tool,
          name: `baseline ${path}`.trim(),
          failure: { message: 'breaking change', detail },
        });
    }
    return testCases;
  }
}

function breaksBetween(old: ToolDefinition, tool: ToolDefinition | undefined): Break[] {
  if (!tool) return [REMOVED];
  const hadFields = Object.keys(asObject(asObject(old.inputSchema).properties)).length > 0;
  if (!tool.inputSchema) return hadFields ? [SCHEMA_GONE] : [];
  try {
    return breakingChanges(old.inputSchema ?? {}, tool.inputSchema);
  } catch (error) {
    throw new UsageError(
      `${old.name ?? 'The schema'} cannot be compared with its baseline: ${messageOf(error)}.`,
    );
  }
}
