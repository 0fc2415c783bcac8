import { expect, test } from 'vitest';
import { guarded } from '../../../test/support/wire';

const CALL = { id: 'a', name: 'read', args: '{"path":"a"}' };

/** The model answers a question with `answer`: its text, or a proper call. */
async function play(text, answer, size = 3) {
  let requests = 0;
  async function* ask() {
    const said = requests++ === 0 ? text : answer;
    const pieces = typeof said === 'string' ? said.match(new RegExp(`[^]{1,${size}}`, 'g')) : [];
    for (const piece of pieces) yield { type: 'text', text: piece };
    yield { type: 'end', calls: said === CALL ? [CALL] : [], cutOff: false };
  }
  return { ...(await guarded(ask, { stripControlTokens: false })), requests };
}

test.each([
  'Looking.\n<acme:tool_use>\nopen a\n</acme:tool_use>',
  'Let me see <|func_call_start|>nothing_known|a<|func_call_end|>',
  '[TOOL_REQUEST]{"name":"read","arguments":{"path":"a"}}[END_TOOL_REQUEST]',
  '<tool_call>{"name":"open","arguments":{"file":"a"}}</tool_call>',
  '<tool name="open">a</tool>',
  '{"file":"a"}\n</function_call>',
  'Action: read\nAction Input: {"path": "a"}',
  'I will look.\n{"action": "read", "path": "a"}',
  'Calling `read` with {"path": "a"}',
  'Next: read(path="a")',
  '<<<TOOL_CALL>>>\n{"name":"open"}\n<<<END_TOOL_CALL>>>',
  '```tool_code\nprint(default_api.read(path="a"))\n```',
  'Let me look.\n{"arguments":{"path":"a"},"name":"read"}',
  "[tool_call: read for 'a']",
  '[Calling tool read with path="a"]',
  '<use_mcp_tool>\n<tool_name>find</tool_name>\n</use_mcp_tool>',
  '<read><path><![CDATA[a < b]]></path></read>',
  'tool: read\npath: a\nline: 3',
  'Now <read path="a"/>',
  '<use><name>read</name><path>a</path></use>',
])('%j is asked for again, and stays text if no call comes', async (text) => {
  for (const size of [1, 1000]) {
    expect(await play(text, CALL, size)).toMatchObject({
      calls: [['read', { path: 'a' }]],
      requests: 2,
    });
    expect(await play(text, 'NO', size)).toMatchObject({ text, calls: [], requests: 2 });
  }
});

test('the markup of an unknown format is not shown once its call has come', async () => {
  const { text } = await play('Looking.\n<acme_tool_call>\nopen|a\n</acme_tool_call>', CALL);
  expect(text).toBe('Looking.\n');
});

test.each([
  'The tag is </tool_call>',
  'Changed:\n- calls: List<FunctionCall>\n- tests pass (12)',
  'See [tool_calls](docs/a.md) for details (step 2)',
  'The parser now handles <tool_call> tags (see tests) [done]',
  'The signature is now read(path: string)',
  'Here is what I read\npath: a\nowner: me',
  '<ul><li>Now read it</li><li><a href="/read?path=a">a</a></li></ul>',
  'Use <tool_call> and then </tool_call>',
  'For example:\n```\n<acme_tool_call>a</acme_tool_call>\n```',
  'It says:\n> <acme_tool_call>a</acme_tool_call>',
  'Write `read(path="a")`',
  'I used read(path="a") to see it, and all is well (really)',
  'I will read the file at this path: a',
  'I read it.\npath: a\nThat is all.',
  '<answer><path>a</path></answer>',
  '<read>the whole story</read>',
  'See [read(path="a")](https://example.com) for more.',
  '<think><acme_tool_call>a</acme_tool_call></think>Done.',
])('%j is an answer', async (text) => {
  expect(await play(text, CALL)).toMatchObject({ text, calls: [], requests: 1 });
});

test.each([
  ['call:read{path:a b.md,line:3}', [{ path: 'a b.md', line: 3 }]],
  ['call:default_api:read{path:"a,b"}', [{ path: 'a,b' }]],
  ['default_api:read{path:<ctrl46>a}<ctrl46>}', [{ path: 'a}' }]],
  ['call:read{path:a}call:read{path:b}', [{ path: 'a' }, { path: 'b' }]],
  ['call:read{path:a,tags:[x,y]}', []],
  ['call:read{path:a,other:b}', []],
  ['call:read{path:a}b}', []],
  ['call:read{path:a', []],
  ['<read>\n<path>a</path>\n<line>3</line>\n</read>', [{ path: 'a', line: 3 }]],
  ['<read>{"path":"a"}</read>', [{ path: 'a' }]],
  [
    '<longcat_tool_call>read\n<longcat_arg_key>path</longcat_arg_key>\n<longcat_arg_value>a</longcat_arg_value>\n</longcat_tool_call>',
    [{ path: 'a' }],
  ],
  ['One moment. [read(path="a"), read(path="b")] Done.', [{ path: 'a' }, { path: 'b' }]],
])('%j gives %j', async (text, inputs) => {
  expect((await play(text, 'RUN')).calls).toEqual(inputs.map((it) => ['read', it]));
});
