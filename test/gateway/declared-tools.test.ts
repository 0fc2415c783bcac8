import { describe, expect, test } from 'vitest';
import { guardFetch } from '../../src/fetch';
import { BASE, serverOf } from './scripted-fetch';

const PATCH = '*** Begin Patch\n*** Add File: a\n+a\n*** End Patch';
const parameters = {
  type: 'object',
  properties: { tags: { type: 'array', items: { type: 'string' } } },
  required: ['tags'],
};
const namespace = (name, ...names) => ({
  type: 'namespace',
  name,
  tools: names.map((it) => ({ type: 'function', name: it, parameters })),
});
const TOOLS = [
  namespace('mcp__notes', 'find_note', 'list'),
  namespace('mcp__mail', 'list'),
  { type: 'custom', name: 'apply_patch' },
];
const GO = { role: 'user', content: 'Go.' };
const TAGS = '{"tags":["a"]}';
const FOUND = {
  type: 'function_call',
  namespace: 'mcp__notes',
  name: 'find_note',
  arguments: TAGS,
};
const PATCHED = { type: 'custom_tool_call', name: 'apply_patch', input: PATCH };

describe.each([
  ['tools', { tools: TOOLS, input: [GO] }],
  [
    'additional_tools',
    { input: [{ type: 'additional_tools', role: 'developer', tools: TOOLS }, GO] },
  ],
])('with its tools in %s', (_, fields) => {
  async function play(...replies) {
    const { fetch, bodies } = serverOf('responses', replies);
    const body = JSON.stringify({ model: 'm', ...fields });
    const reply = await guardFetch({ fetch, onNotice() {} })(`${BASE}/responses`, {
      method: 'POST',
      body,
    });
    return { calls: (await reply.json()).output.filter((it) => it.call_id), bodies };
  }

  test.each([
    ['mcp__notes.find_note', TAGS, FOUND],
    ['mcp__notes__find_note', TAGS, FOUND],
    ['find_note', '{"tags":"a"}', FOUND],
    ['apply_patch', JSON.stringify({ input: PATCH }), PATCHED],
    ['apply_patch', JSON.stringify({ patch: PATCH }), PATCHED],
    ['apply_patch', PATCH, PATCHED],
  ])('%s with %s goes out as it was declared', async (name, raw, call) => {
    expect(await play({ calls: [[name, raw]] })).toMatchObject({
      calls: [call],
      bodies: { length: 1 },
    });
  });

  test('a name that two namespaces have is left to the client', async () => {
    const { calls } = await play({ calls: [['list', TAGS]] });
    expect(calls.map(({ name, namespace: it }) => [name, it])).toEqual([['list', undefined]]);
  });

  test('a namespaced call is checked, and asked for again in its namespace', async () => {
    const sent = (raw) => ({ calls: [['find_note', raw, { namespace: 'mcp__notes' }]] });
    const { calls, bodies } = await play(sent('{}'), sent(TAGS));
    expect(calls).toMatchObject([FOUND]);
    expect(JSON.parse(bodies[1]).input.at(-2)).toMatchObject({ ...FOUND, arguments: '{}' });
  });

  test('a patch among other fields is asked for again', async () => {
    const raw = JSON.stringify({ path: 'a', patch: PATCH });
    expect((await play({ calls: [['apply_patch', raw]] }, { text: 'No.' })).calls).toEqual([]);
  });

  test('a server that takes only functions gets those', async () => {
    const rejection = () =>
      Response.json({ error: { message: "'type' of tool must be 'function'" } }, { status: 400 });
    const { calls, bodies } = await play(rejection, { calls: [['mcp__notes__find_note', TAGS]] });
    const { tools, input } = JSON.parse(bodies[1]);
    expect(tools.map(({ type, name }) => `${type} ${name}`)).toEqual([
      'function mcp__notes__find_note',
      'function mcp__notes__list',
      'function mcp__mail__list',
      'function apply_patch',
    ]);
    expect([input, calls]).toMatchObject([[GO], [FOUND]]);
  });
});
