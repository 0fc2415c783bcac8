import type { OfferedTool } from '../../../model/conversation';
import type { JsonObject } from '../../../util/json';
import { plural } from '../../../util/text';

interface DemoTool extends OfferedTool {
  run(input: JsonObject): string;
}

function schemaOf(properties: JsonObject, required: string[]): object {
  return { type: 'object', properties, required };
}

const CHECKLIST = '# Release\n- Steps:\n\t- Run the tests\n\t- Tag the commit\n- Tell the team\n';

/** The demo's tools only describe their input. They are not registered, so no chat sees them. */
export const DEMO_TOOLS: readonly DemoTool[] = [
  {
    name: 'demo_write_note',
    inputSchema: schemaOf({ path: { type: 'string' }, content: { type: 'string' } }, [
      'path',
      'content',
    ]),
    run: ({ path, content }) =>
      `Pretended to write ${plural(String(content).length, 'character')} to ${String(path)}.`,
  },
  {
    name: 'demo_read_note',
    inputSchema: schemaOf({ path: { type: 'string' } }, ['path']),
    run: () => CHECKLIST,
  },
  {
    // This uses Copilot's name, fields and wording, so that a failed edit is recognised.
    name: 'replace_string_in_file',
    inputSchema: schemaOf(
      {
        filePath: { type: 'string' },
        oldString: { type: 'string' },
        newString: { type: 'string' },
      },
      ['filePath', 'oldString', 'newString'],
    ),
    run: ({ filePath, oldString }) =>
      CHECKLIST.includes(String(oldString))
        ? `Pretended to edit ${String(filePath)}.`
        : 'String replacement failed: Could not find matching text to replace.',
  },
  {
    name: 'demo_find_notes',
    inputSchema: schemaOf(
      {
        tags: { type: 'array', items: { type: 'string' } },
        limit: { type: 'integer', minimum: 1 },
        folder: { type: 'string' },
      },
      ['tags'],
    ),
    run: ({ tags }) => `Pretended to search for ${JSON.stringify(tags)}.`,
  },
  {
    name: 'demo_set_task',
    inputSchema: schemaOf(
      {
        title: { type: 'string' },
        status: { enum: ['pending', 'in-progress', 'done'] },
        urgent: { type: 'boolean' },
      },
      ['title', 'status'],
    ),
    run: ({ title, status }) => `Pretended to mark "${String(title)}" as ${String(status)}.`,
  },
];
