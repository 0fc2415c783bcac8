import { setTimeout as sleep } from 'node:timers/promises';
import type { Ask } from '../../../model/reply';

export const DEMO_MODEL = 'scripted demo model';

interface Reply {
  readonly calls: readonly (readonly [name: string, raw: string])[];
  readonly cutOff?: boolean;
}

/** For each round: the first reply, and what the model sends when it is asked again. */
export const SCRIPT: readonly (readonly Reply[])[] = [
  [{ calls: [['demo_write_note', '{"path": "notes/sizes.json", "content": "[1, 2, 3]"}']] }],
  [
    {
      calls: [
        ['demo_write_note', '{"path": "notes/plan.md", "content": "# Plan\\n1. Back up the datab'],
      ],
      cutOff: true,
    },
    {
      calls: [
        [
          'demo_write_note',
          '{"path": "notes/plan.md", "content": "# Plan\\n1. Back up the database.\\n"}',
        ],
      ],
    },
  ],
  [
    {
      calls: [
        ['demo_write_note', '{"target": "notes/ideas.md", "content": {"lines": ["Ship it"]}}'],
      ],
    },
    { calls: [['demo_write_note', '{"path": "notes/ideas.md", "content": "Ship it"}']] },
  ],
  [
    {
      calls: [
        [
          'demo_set_task',
          `{'title': 'Write the release notes', 'status': 'In_Progress', 'urgent': True}`,
        ],
        [
          'demo_write_note',
          '{"path": "C:\\Users\\dev\\notes\\today.md", "content": "Say "hello"\nto the team."}',
        ],
      ],
    },
  ],
  [{ calls: [['demo_read_note', '{"path": "notes/release.md"}']] }],
  [
    {
      calls: [
        [
          'replace_string_in_file',
          JSON.stringify({
            filePath: 'notes/release.md',
            oldString: '- Steps:\n  - Run the tests\n  - Tag the release',
            newString: '- Steps:\n  - Run the tests\n  - Tag the release\n  - Publish',
          }),
        ],
      ],
    },
  ],
  [
    {
      calls: [
        [
          'demo_find_notes',
          '{"tags": "[\\"work\\", \\"urgent\\"]", "limit": "5", "folder": null,}',
        ],
      ],
    },
  ],
  [{ calls: [] }],
];

/** Plays one round of the script, slowly enough to be watched. */
export function scriptedModel(replies: readonly Reply[]): Ask {
  let turn = 0;
  return async function* ask() {
    const { calls, cutOff = false } = replies[turn++] ?? { calls: [] };
    for (const [name, raw] of calls) {
      yield { type: 'holding', name, size: raw.length };
      await sleep(200);
    }
    yield {
      type: 'end',
      cutOff,
      calls: calls.map(([name, args], at) => ({ id: `demo_${turn}_${at}`, name, args })),
    };
  };
}
