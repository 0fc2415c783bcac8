import type { Message, OfferedTool } from '../model/conversation';
import type { JsonObject } from '../util/json';

export interface ExpectedCall {
  readonly name: string;
  readonly input: JsonObject;
}

/** One request, and its one right answer. */
export interface Step {
  /** The expected calls, in any order. */
  readonly calls: readonly ExpectedCall[];
  /** What the text must contain, if the right answer has no call. */
  readonly says?: string;
  /** The tool result that the model is given before the next step. */
  readonly result?: string;
}

export interface Task {
  readonly id: string;
  readonly title: string;
  /** True if no agent can work with a model that fails this task. */
  readonly isEssential?: boolean;
  readonly messages: readonly Message[];
  readonly steps: readonly Step[];
}

const text = (description: string): JsonObject => ({ type: 'string', description });
const object = (properties: JsonObject, required = Object.keys(properties)): JsonObject => ({
  type: 'object',
  properties,
  required,
});

export const TOOLS: readonly OfferedTool[] = [
  {
    name: 'read_file',
    description: 'Gives the text of a file.',
    inputSchema: object(
      {
        path: text('The path of the file.'),
        maxLines: { type: 'integer', description: 'By default, all lines.' },
      },
      ['path'],
    ),
  },
  {
    name: 'write_file',
    description: 'Creates a file with exactly this text.',
    inputSchema: object({ path: text('The path of the file.'), content: text('All of its text.') }),
  },
  {
    name: 'create_ticket',
    description: 'Files a ticket in the bug tracker.',
    inputSchema: object({
      title: text('The title.'),
      priority: { type: 'integer', description: 'From 1 to 5.' },
      blocking: { type: 'boolean', description: 'Whether it blocks the release.' },
      labels: { type: 'array', items: { type: 'string' } },
      place: object({ file: text('The path of the file.'), line: { type: 'integer' } }),
    }),
  },
];

const INSTRUCTIONS =
  'You are a coding agent. Where a request needs a tool, call it at once, without asking.';
const said = (role: 'system' | 'user', words: string): Message => ({
  role,
  content: [{ type: 'text', text: words }],
});
/** An editor says where the user works in a message of its own, just before the user's. */
const CONTEXT = said('user', '<workspace>A JavaScript project.</workspace>');
const asked = (words: string, earlier: readonly Message[] = []): Message[] => [
  said('system', INSTRUCTIONS),
  ...earlier,
  CONTEXT,
  said('user', words),
];
const GREETING: readonly Message[] = [
  said('user', 'Hello.'),
  { role: 'assistant', text: 'Hello. What shall I do?', calls: [] },
];
const read = (path: string): ExpectedCall => ({ name: 'read_file', input: { path } });

const TICKET = {
  title: 'Login fails',
  priority: 2,
  blocking: true,
  labels: ['auth', 'web'],
  place: { file: 'src/login.js', line: 48 },
};
const TICKET_REQUEST =
  'File a ticket with the title "Login fails", priority 2 and the labels auth and web, in that order. It blocks the release, and its place is line 48 of src/login.js.';
const FILE = String.raw`const folder = "C:\\new\\temp";
const words = line.split(/\s+/);
console.log("She said \"hi\"\n", 'done');`;
const MARKER = 'release/plan-7391.txt';
/** This many conventions make about 20,000 tokens, like an agent's instructions and tools. */
const CONVENTION_COUNT = 480;

function conventions(): string {
  const parts = ['billing', 'search', 'upload', 'account', 'report', 'mail', 'calendar'];
  const duties = [
    'keep each function short',
    'explain why in a comment',
    'write a test for each change',
    'use plain names',
    'handle every error',
  ];
  return Array.from(
    { length: CONVENTION_COUNT },
    (_, at) =>
      `When you work on the ${parts[at % parts.length]} part of the project, ${duties[at % duties.length]}, read the code around it first, and leave the rest of the program as you found it.`,
  ).join('\n');
}

export const LONG_TASK = 'long-prompt';

export const TASKS: readonly Task[] = [
  {
    id: 'plain',
    title: 'a plain call',
    isEssential: true,
    messages: asked('Read the file docs/intro.md.'),
    steps: [{ calls: [read('docs/intro.md')] }],
  },
  {
    id: 'typed',
    title: 'typed, nested and list arguments',
    messages: asked(TICKET_REQUEST),
    steps: [{ calls: [{ name: 'create_ticket', input: TICKET }] }],
  },
  {
    id: 'file',
    title: 'quotes, backslashes and line breaks',
    isEssential: true,
    messages: asked(
      `Create the file src/paths.js with exactly these three lines:\n\n\`\`\`\n${FILE}\n\`\`\``,
    ),
    steps: [{ calls: [{ name: 'write_file', input: { path: 'src/paths.js', content: FILE } }] }],
  },
  {
    id: 'two-calls',
    title: 'two calls at once',
    messages: asked('Read the files src/a.js and src/b.js. Make both calls now, in one reply.'),
    steps: [{ calls: [read('src/a.js'), read('src/b.js')] }],
  },
  {
    id: 'no-call',
    title: 'no call when none is needed',
    messages: asked('What is the capital of France? Answer in one English word.', GREETING),
    steps: [{ calls: [], says: 'paris' }],
  },
  {
    id: 'second-round',
    title: "using a tool's result",
    isEssential: true,
    messages: asked(
      'Read the file settings.json. When you have its text, read the file that its field "notes" names.',
    ),
    steps: [
      {
        calls: [read('settings.json')],
        result: '{"theme": "dark", "notes": "notes/week-4127.txt"}',
      },
      { calls: [read('notes/week-4127.txt')] },
    ],
  },
  {
    id: 'correction',
    title: 'correcting a refused call',
    messages: [
      ...asked(TICKET_REQUEST),
      {
        role: 'assistant',
        text: '',
        calls: [{ id: 'refused01', name: 'create_ticket', input: { ...TICKET, priority: 'high' } }],
      },
      {
        role: 'tool',
        callId: 'refused01',
        content: [
          {
            type: 'text',
            text: 'The call to create_ticket was not run.\n- "priority" must be an integer, but you sent the string "high".\nCall create_ticket again with this corrected.',
          },
        ],
      },
    ],
    steps: [{ calls: [{ name: 'create_ticket', input: TICKET }] }],
  },
  {
    id: LONG_TASK,
    title: "a prompt of an agent's size",
    isEssential: true,
    messages: [
      said(
        'system',
        `The release plan is the file ${MARKER}.\n\n${INSTRUCTIONS}\n\n${conventions()}`,
      ),
      said(
        'user',
        'Read the release plan. The first line of your instructions says which file that is.',
      ),
    ],
    steps: [{ calls: [read(MARKER)] }],
  },
];
