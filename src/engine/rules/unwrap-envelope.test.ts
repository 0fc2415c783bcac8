import { expect, test } from 'vitest';
import {
  check,
  object,
  optional,
  read,
  repairedBy,
  shell,
  string,
} from '../../../test/support/engine';

const { raw } = String;

test.each([
  ['input', shell, '{"input":{"command":"ls"}}', { command: 'ls' }],
  [
    'a named call',
    shell,
    '{"name":"run","parameters":{"command":"ls","timeout":"5"}}',
    { command: 'ls', timeout: 5 },
  ],
  ['the tool name as key', shell, '{"run":{"command":"ls"}}', { command: 'ls' }],
  ['two envelopes', shell, '{"arguments":{"arguments":{"command":"ls"}}}', { command: 'ls' }],
  [
    'a whole wire call',
    shell,
    raw`{"type":"function","function":{"name":"run","arguments":"{\"command\":\"ls\"}"}}`,
    { command: 'ls' },
  ],
  [
    'the skeleton of the schema',
    shell,
    '{"type":"object","properties":{"command":"ls"},"required":["command"]}',
    { command: 'ls' },
  ],
  ['properties alone', shell, '{"properties":{"command":"ls"}}', { command: 'ls' }],
  [
    'a tagged call',
    shell,
    '<tool_call>{"name":"run","arguments":{"command":"ls"}}</tool_call>',
    { command: 'ls' },
  ],
  ['tool and args', shell, '{"tool":"run","args":{"command":"ls"}}', { command: 'ls' }],
  ['a ReAct call', shell, '{"action":"run","action_input":{"command":"ls"}}', { command: 'ls' }],
  [
    'a call with a short id',
    shell,
    '{"id":"chatcmpl-tool-1","name":"run","arguments":{"command":"ls"}}',
    { command: 'ls' },
  ],
  [
    'a name that the tool also takes',
    object({ name: string, from: string }),
    '{"name":"run","arguments":{"name":"a","from":"b"}}',
    { name: 'a', from: 'b' },
  ],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('unwrap-envelope', schema, args)).toEqual(want);
});

test.each([
  ['a list of one call', shell, '[{"command":"ls"}]'],
  ['values in the skeleton', shell, '{"command":{"type":"string","value":"ls"}}'],
  ['another tool', shell, '{"name":"remove","arguments":{"command":"ls"}}'],
  ['another tool as key', shell, '{"remove":{"command":"ls"}}'],
  ['data beside the envelope', shell, '{"arguments":{"command":"ls"},"dry_run":true}'],
  ['the schema itself', shell, '{"type":"object","properties":{"command":{"type":"string"}}}'],
  ['two calls', shell, '[{"command":"a"},{"command":"b"}]'],
  [
    'a skeleton with a description',
    shell,
    '{"type":"object","title":"Args","description":"Runs it","properties":{"command":"ls"}}',
  ],
  ['a declared wrapper doubled', object({ params: read }), '{"params":{"params":{"path":"a"}}}'],
  [
    'an envelope without the name field',
    object({ name: string, from: string }),
    '{"name":"run","arguments":{"from":"b"}}',
  ],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});

test.each([['an envelope that the schema accepts', optional, '{"arguments":{"query":"a"}}']])(
  'leaves alone %s',
  (_name, schema, args) => {
    expect(check(schema, args).outcome).toBe('valid');
  },
);
