import { expect, test } from 'vitest';
import { check, field, optional, repairedBy, shell, string } from '../../../test/support/engine';

const { raw } = String;

test.each([
  ['a byte-order mark', shell, '\ufeff{"command":"ls"}', { command: 'ls' }],
  [
    'a fence around a fence',
    field(string),
    '```json\n{"v":"```js\\nx\\n```"}\n```',
    { v: '```js\nx\n```' },
  ],
  ['tags', shell, '<tool_call>{"command":"ls"}</tool_call>', { command: 'ls' }],
  ['a function tag', shell, '<function=run>{"command":"ls"}</function>', { command: 'ls' }],
  ['a Mistral header', shell, '[TOOL_CALLS]run[ARGS]{"command":"ls"}', { command: 'ls' }],
  [
    'a Harmony header',
    shell,
    '<|channel|>commentary to=functions.run <|constrain|>json<|message|>{"command":"ls"}<|call|>',
    { command: 'ls' },
  ],
  ['a DeepSeek token', shell, '{"command":"ls"}<｜tool▁call▁end｜>', { command: 'ls' }],
  ['thinking', shell, '<think>I should list.</think>\n{"command":"ls"}', { command: 'ls' }],
  ['doubled braces', shell, '{{"command":"ls"}}', { command: 'ls' }],
  ['a function call', shell, 'run({"command":"ls"});', { command: 'ls' }],
  ['a trailing comma', shell, '{"command":"ls"},', { command: 'ls' }],
  ['a trailing quote', shell, '{"command":"ls"}"', { command: 'ls' }],
  ['single quotes around the object', shell, `'{"command":"ls"}'`, { command: 'ls' }],
  ['double quotes around the object', shell, '"{"command":"ls"}"', { command: 'ls' }],
  [
    'a DeepSeek header',
    shell,
    '<｜tool▁call▁begin｜>function<｜tool▁sep｜>run\n```json\n{"command":"ls"}\n```<｜tool▁call▁end｜>',
    { command: 'ls' },
  ],
  [
    'a Kimi header',
    shell,
    '<|tool_call_begin|>functions.run:0<|tool_call_argument_begin|>{"command":"ls"}<|tool_call_end|>',
    { command: 'ls' },
  ],
  ['a channel name', shell, '<|channel|>commentary<|message|>{"command":"ls"}', { command: 'ls' }],
  ['a ReAct header', shell, 'Action: run\nAction Input: {"command":"ls"}', { command: 'ls' }],
  ['an open tag after', shell, '{"command":"ls"}<tool_call>', { command: 'ls' }],
  ['a Gemma token', shell, '{"command":"ls"}<tool_call|><eos>', { command: 'ls' }],
  ['an end marker', shell, '{"command":"ls"}[END_TOOL_REQUEST]', { command: 'ls' }],
  ['an escaped line break after', shell, raw`{"command":"ls"}\n`, { command: 'ls' }],
  ['a label before', shell, 'arguments={"command":"ls"}', { command: 'ls' }],
  ['an empty pair of quotes after', optional, '{}""', {}],
])('repairs %s', (_name, schema, args, want) => {
  expect(repairedBy('surrounding-text', schema, args)).toEqual(want);
});

test.each([
  ['any words before', shell, `Sure, here's the call: {"command":"ls"}`],
  ['any words after', shell, '{"command":"rm -rf build"} Nein, doch nicht.'],
  ['words without letters', shell, '{"command":"rm -rf build"} 🚫'],
  ['a word after a fence', shell, '```json\n{"command":"rm a"}\n```nein'],
  ['words after a thought', shell, '<think>Hm.</think>不要 {"command":"rm a"}'],
  ['a fence that names another tool', shell, '```remove\n{"command":"ls"}\n```'],
  ['a field after the brace', shell, '{"command":"rm a"},"dry_run":true}'],
  ['a bare field after the brace', shell, '{"command":"rm a"} dry_run: true'],
  ['an assignment after the brace', shell, '{"command":"rm a"} dry_run=true'],
  [
    'a parameter tag after the brace',
    shell,
    '{"command":"rm a"}<parameter=dry_run>true</parameter>',
  ],
  [
    'a key tag after the brace',
    shell,
    '{"command":"rm a"}<arg_key>dry_run</arg_key><arg_value>true</arg_value>',
  ],
  ['a field before the brace', shell, '"dry_run":true, {"command":"rm a"}'],
  ['a field cut off after the brace', shell, '{"command":"rm a"}, "dry_r'],
  ['the header of another tool', shell, 'functions.remove:0 {"command":"ls"}'],
  ['the tag of another tool', shell, '<function=remove>{"command":"ls"}</function>'],
  ['braces in mere prose', optional, 'I cannot fill in {} without more detail.'],
  ['an open list of calls', shell, '[{"command":"ls"},'],
  ['a ReAct header of another tool', shell, 'Action: remove\nAction Input: {"command":"ls"}'],
  ['a Harmony header of another tool', shell, 'to=functions.remove json {"command":"ls"}'],
  ['a surplus quote and brace', shell, '{"command":"ls"}"}'],
  ['a flag after the brace', shell, '{"command":"rm a"} --dry-run'],
  ['a value after the brace', shell, '{"command":"rm a"} true'],
  ['a field in words after the brace', shell, '{"command":"rm a"} dry_run true'],
  ['a placeholder before plain text', optional, '{}cats and dogs'],
  ['content after a fenced call', field(string), '```json\n{"v":""}\n```\n```py\nx\n```'],
  ['content before the call', field(string), 'The file:\n```py\nx\n```\nSo I send {"v":""}'],
  ['a remark that something is left out', field(string), '{"v":"a"} (rest of the file omitted)'],
  ['a warning against the call', shell, `Don't run this one: {"command":"rm a"}`],
  ['words beside an empty value', field(string), '{"v":""}\nHello world.'],
  ['code after the call', field(string), '{"v":"import os"}\nprint(os.name)'],
  ['a call that waits for consent', shell, 'If you confirm, I will run {"command":"rm a"}'],
  ['a lead-in that names another tool', shell, 'Calling ssh_exec with {"command":"ls"}'],
])('refuses %s', (_name, schema, args) => {
  expect(check(schema, args).outcome).toBe('refused');
});
