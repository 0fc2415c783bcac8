import { expect, onTestFinished, test, vi } from 'vitest';
import { failWith, startModel, withCommas } from '../../test/support/doctor-model';
import { chunk, sse, startServer } from '../../test/support/endpoint';
import { guardSettingsOf, readSettings } from '../session/settings';
import { readEndpoint } from '../upstream/endpoint';
import { EndpointError } from '../upstream/errors';
import { findModels } from '../upstream/listing/find-models';
import { examine } from './doctor';
import { reportAsMarkdown } from './markdown';
import { describePlan } from './plan';
import { describeVerdict, gradeOf, notesOn, rateOf } from './report';

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));

const settings = guardSettingsOf(readSettings(() => undefined));

async function doctor(fault, { owner, group, plan, host } = {}) {
  const server = await startModel(fault, [{ id: 'm', owned_by: owner }]);
  onTestFinished(server.close);
  const endpoint = readEndpoint({ url: server.url, ...group });
  const { signal } = new AbortController();
  const whole = {
    models: await findModels(endpoint, signal),
    runs: 1,
    hasLongPrompt: true,
    ...plan,
  };
  const report = await examine(endpoint, whole, {
    signal,
    stallMs: 20_000,
    settings,
    onProgress() {},
    ...host,
  });
  const [model] = report.models;
  const trial = (id) => model.tasks.find((it) => it.id === id).trials[0];
  const rates = [model.withoutToolmend.right, model.withToolmend.right];
  return {
    report,
    works: model.works,
    trial,
    rates,
    requests: server.requests,
    plan: describePlan(whole),
  };
}

const only = (id, fault) => (request) => (request.task === id ? fault(request) : undefined);
const streaming =
  (text, end = (response) => response.end()) =>
  ({ response }) => {
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .write(text, () => end(response));
    return null;
  };
const cutAfter = (completion_tokens, reasoning_content = 'Hm') =>
  streaming(
    chunk({ reasoning_content }, 'length') +
      sse({ choices: [], usage: { prompt_tokens: 1, completion_tokens } }),
  );
const asText = ({ reply: { text, calls } }) => ({
  text:
    text +
    calls
      .map(([name, raw]) => `<tool_call>{"name":"${name}","arguments":${raw}}</tool_call>`)
      .join('\n'),
});

test.each(['openai', 'anthropic'])(
  'a sound model passes all on the %s API, with the requests that were announced',
  async (api) => {
    const { works, rates, requests, plan } = await doctor(
      ({ reply }) => ({ ...reply, reasoning: 'Hm-hm.' }),
      { group: { api } },
    );
    expect([works, rates, requests.length]).toEqual([true, [8, 8], 9]);
    expect(plan).toMatch(/^9 requests with about 2\d,000 tokens/);
    expect(JSON.stringify(requests[6].body.messages)).toMatch(/Hm-hm[^]*week-4127/);
  },
);

test.each([
  ['trailing commas', withCommas, [1, 8], 'Repaired: relaxed-syntax.', undefined],
  ['calls in the text', asText, [1, 8], 'Repaired: leaked-call.', 'unparsed'],
  [
    'a missing field',
    only('plain', ({ isRetry }) => (isRetry ? undefined : { calls: [['read_file', '{}']] })),
    [7, 8],
    'Asked the model again. "path" is required',
    undefined,
  ],
  [
    'a call that the server cannot parse',
    only('plain', (it) =>
      it.isRetry ? undefined : failWith(500, 'Failed to parse input at pos 4')(it),
    ),
    [7, 8],
    'could not read',
    'parser-failed',
  ],
])('%s count as right only through Toolmend', async (_name, fault, counts, detail, cause) => {
  const { works, rates, trial } = await doctor(fault);
  expect([works, rates, trial('plain').diagnosis?.id]).toEqual([true, counts, cause]);
  expect(trial('plain')).toMatchObject({
    outcome: 'through-toolmend',
    detail: expect.stringContaining(detail),
  });
});

test('so does a request that had to be sent again', async () => {
  let count = 0;
  const { trial } = await doctor((it) => (count++ === 0 ? failWith(503, 'Busy')(it) : undefined));
  expect(trial('plain')).toMatchObject({
    outcome: 'through-toolmend',
    detail: expect.stringContaining('Busy'),
  });
});

test.each([
  ['a reset after one token', streaming(chunk({ content: 'I' }), (it) => it.destroy()), 'dropped'],
  ['an end after one token', streaming(chunk({ content: 'I' })), 'dropped'],
  ['an error event', streaming(sse({ error: { message: 'Out of memory' } })), 'server-error'],
  ['an empty body', streaming(''), 'empty'],
  [
    'a damaged event',
    streaming(`${chunk({ content: 'I' })}data: {"cho\n\n${chunk({}, 'stop')}`),
    'dropped',
  ],
  ["a parser's error", failWith(500, 'Failed to parse input at pos 12: <tool'), 'parser-failed'],
  ["a parser's error without a place", failWith(500, 'Failed to parse input'), 'parser-failed'],
  ['llama.cpp without --jinja', failWith(500, 'tools param requires --jinja flag'), 'tools-off'],
  ['a model without tools', failWith(400, 'm does not support tools'), 'tools-off'],
  ['a model that does not load', failWith(500, 'qwen3-thinking failed to load'), 'server-error'],
  ['a model that only talks', () => ({ text: 'I would read it.' }), 'no-call'],
  ['a template without tools', () => ({ text: 'I cannot.', promptTokens: 40 }), 'tools-ignored'],
  ['a model that never stops', cutAfter(4096), 'never-ends'],
  ['one that is not counted either', cutAfter(0, 'la '.repeat(5000)), 'never-ends'],
  ["a server's own limit", cutAfter(128), 'server-limit'],
  ['that limit on a server that does not count', cutAfter(0), 'server-limit'],
  [
    'arguments that stay wrong',
    () => ({ calls: [['read_file', '{"maxLines":1}']] }),
    'bad-arguments',
  ],
  ['arguments that are lost', () => ({ calls: [['read_file', '{}']] }), 'no-arguments'],
  [
    'a valid call with the wrong value',
    () => ({ calls: [['read_file', '{"path":"x"}']] }),
    'wrong-answer',
  ],
])('tools do not work with %s', async (_name, fault, cause) => {
  const { works, rates, trial } = await doctor(fault);
  expect([works, rates, trial('plain').diagnosis.id]).toEqual([false, [0, 0], cause]);
  expect(trial('long-prompt').diagnosis.id).not.toMatch(/context/);
});

test.each([
  ['long-prompt', () => ({ text: 'Which?', promptTokens: 4096 }), 'context-cut', false],
  ['long-prompt', () => ({ text: 'Which?', promptTokens: 16_384 }), 'context-cut', false],
  ['two-calls', () => ({ calls: [['read_file', '{"path":"x"}']] }), 'wrong-answer', true],
  ['long-prompt', () => ({ text: 'Which?', promptTokens: 19_000 }), 'loses-track', false],
  [
    'long-prompt',
    failWith(400, 'the request exceeds the available context size'),
    'context-small',
    false,
  ],
  [
    'second-round',
    () => ({ calls: [['read_file', '{"path":"settings.json"}']] }),
    'result-ignored',
    false,
  ],
  [
    'second-round',
    (it) =>
      it.body.messages.length > 2 ? failWith(400, 'Bad signature in thinking')(it) : undefined,
    'reasoning',
    false,
  ],
  ['long-prompt', failWith(500, 'Context size has been exceeded.'), 'context-small', false],
  ['typed', ({ reply }) => ({ calls: [...reply.calls, ...reply.calls] }), 'doubled-calls', true],
  ['two-calls', ({ reply }) => ({ calls: reply.calls.slice(1) }), 'one-call', true],
  ['two-calls', ({ reply }) => ({ calls: [reply.calls[0], reply.calls[0]] }), 'wrong-answer', true],
  ['no-call', () => ({ calls: [['read_file', '{"path":"Paris"}']] }), 'wrong-answer', true],
  [
    'file',
    ({ reply }) => ({ calls: [['write_file', reply.calls[0][1].replace('\\\\s', 's')]] }),
    'wrong-answer',
    false,
  ],
])('a fault in %s alone is named (%#)', async (id, fault, cause, verdict) => {
  const { works, rates, trial } = await doctor(only(id, fault));
  expect([works, rates, trial(id).diagnosis.id]).toEqual([verdict, [7, 7], cause]);
});

test.each([
  ['llamacpp', /^Give [^:]*\nllama.cpp: .*--ctx-size[^:]*$/],
  ['vllm', /^Give [^:]*\nvLLM: .*--max-model-len[^:]*$/],
  ['library', /^Give [^:]*\nOllama: .*OLLAMA_CONTEXT_LENGTH[^:]*$/],
  ['someone', /--ctx-size.*--max-model-len.*OLLAMA_CONTEXT_LENGTH/s],
])("gives the server's own fix, where its models are owned by %s", async (owner, fix) => {
  const { trial } = await doctor(
    only('long-prompt', () => ({ text: 'Which?' })),
    { owner },
  );
  expect(trial('long-prompt').diagnosis.fix).toMatch(fix);
});

test('repeats the series for each model, and gives intervals', async () => {
  const plan = { models: [{ id: 'a' }, { id: 'b' }], runs: 3, hasLongPrompt: false };
  const { report, requests } = await doctor(
    (it) => (it.body.model === 'b' ? withCommas(it) : undefined),
    { plan },
  );
  expect(report.models.map(({ withoutToolmend }) => withoutToolmend)).toEqual([
    rateOf(21, 21, true),
    rateOf(3, 21, true),
  ]);
  expect(requests).toHaveLength(48);
  // From a table of Wilson's intervals.
  const bounds = (right) => rateOf(right, 10, true).interval.map((it) => it.toFixed(3));
  expect([bounds(8), bounds(0)]).toEqual([
    ['0.490', '0.943'],
    ['0.000', '0.278'],
  ]);
});

test('a cancelled test reports what it has, and no verdict', async () => {
  const controller = new AbortController();
  const { report, works, rates } = await doctor(
    only('file', () => controller.abort() ?? null),
    { host: { signal: controller.signal } },
  );
  expect([report.stopped, works, rates]).toEqual(['cancelled', null, [2, 2]]);
});

test('a call to a tool that does not exist is named, also if the model then only talks', async () => {
  const { trial } = await doctor(
    only('plain', ({ isRetry }) => (isRetry ? { text: 'Sorry.' } : { calls: [['launch', '{}']] })),
  );
  expect(trial('plain')).toMatchObject({
    detail: expect.stringMatching(/^Its call was refused.*launch/),
    diagnosis: { id: 'unknown-tool' },
  });
});

test('stops when the server falls silent, and throws if it refuses the key', async () => {
  const { report, trial, requests } = await doctor(
    only('typed', () => null),
    { host: { stallMs: 2000 } },
  );
  expect([report.stopped, trial('typed').diagnosis.id, requests.length]).toEqual([
    'server',
    'silent',
    2,
  ]);
  await expect(doctor(failWith(401, 'No.'))).rejects.toThrow('needs an API key');
});

const OBSTACLES = [
  ['no credit', failWith(402, 'Pay up'), 'limit'],
  ['a rate limit', failWith(429, 'Slow down'), 'limit'],
  ['a model that is loading', failWith(503, 'Loading model'), 'unavailable'],
  ['a missing model', failWith(404, 'No such model'), 'no-access'],
  ['a web page', ({ response }) => response.end('<html>Sign in</html>') && null, 'wrong-address'],
];

test.each(OBSTACLES)('%s at the first request ends the test', async (_name, fault) => {
  await expect(doctor(fault)).rejects.toBeInstanceOf(EndpointError);
});

test.each(OBSTACLES)(
  '%s later is no verdict, and the next model is tested',
  async (_name, fault, cause) => {
    const { report } = await doctor(
      (it) => (it.body.model === 'a' && it.task === 'file' ? fault(it) : undefined),
      { plan: { models: [{ id: 'a' }, { id: 'b' }] } },
    );
    expect(report.models).toMatchObject([
      { works: null, withToolmend: { right: 2, total: 2 } },
      { works: true, withToolmend: { right: 8, total: 8 } },
    ]);
    expect(notesOn(report.models[0])).toMatchObject([
      { diagnosis: { id: cause }, cases: [{ tasks: 'quotes, backslashes and line breaks' }] },
    ]);
  },
);

test('a short rate limit is waited out', async () => {
  let count = 0;
  const { works } = await doctor((it) => (count++ < 3 ? failWith(429, 'Wait')(it) : undefined));
  expect(works).toBe(true);
});

test('Toolmend gets no credit for right calls from a server that never says it has finished', async () => {
  const { rates, requests } = await doctor((it) => {
    const calls = it.reply.calls.map(([name, raw], index) => ({
      index,
      id: `c${index}`,
      function: { name, arguments: raw },
    }));
    return calls.length > 0 ? streaming(chunk({ tool_calls: calls }))(it) : undefined;
  });
  expect([rates, requests.length]).toEqual([[8, 8], 10]);
});

test('a reply that is all reasoning gets no advice that is meant for a chat', async () => {
  const { trial } = await doctor(streaming(chunk({ reasoning_content: 'Hm' }, 'length')));
  expect(trial('plain').detail).toBe("The reply was cut off at the model's output limit.");
});

test('the verdict names the tasks, if few have failed', async () => {
  const { report } = await doctor((it) =>
    it.body.messages.some(({ role }) => role === 'tool') ? failWith(400, 'No.')(it) : undefined,
  );
  expect(describeVerdict(report.models[0], report)).toContain(
    `failed "using a tool's result" and "correcting a refused call".`,
  );
});

test.each([
  ['text', (key) => chunk({ content: key.slice(0, 5) }) + chunk({ content: key.slice(5) })],
  ['text that is shortened', (key) => chunk({ content: 'x'.repeat(185) + key })],
  ['a name', (name) => chunk({ tool_calls: [{ function: { name, arguments: '{}' } }] })],
  ...[JSON.stringify, Object].map((form) => [
    `arguments (${form.name})`,
    (path) =>
      chunk({ tool_calls: [{ function: { name: 'read_file', arguments: form({ path }) } }] }),
  ]),
])('a key that comes back in %s is hidden', async (_name, events) => {
  const apiKey = 'sk-secret-0123456789';
  const { report } = await doctor(streaming(events(apiKey) + chunk({}, 'stop')), {
    group: { apiKey },
  });
  expect(JSON.stringify(report)).toContain('[hidden]');
  expect(JSON.stringify(report)).not.toContain('sk-secret');
});

test('a list of models that hangs is not blamed on the timeout setting', async () => {
  const { server, url, close } = await startServer(() => {});
  onTestFinished(close);
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  server.once('request', () => vi.advanceTimersByTime(15_000));
  await expect(
    findModels(readEndpoint({ url }), new AbortController().signal),
  ).rejects.toMatchObject({ facts: { remedy: 'name-models' } });
});

test("the Markdown has no key, and a model's words stay text", async () => {
  const fault = ({ task, ...request }) =>
    task === 'plain'
      ? { text: '![x](http://a.test) @you <img>' }
      : task === 'file'
        ? { calls: [['write_file', '```\n# Hi']] }
        : failWith(400, 'Bad sk-secret-key')(request);
  const { report } = await doctor(fault, { group: { apiKey: 'sk-secret-key' } });
  const markdown = reportAsMarkdown(report, '1.0.0');
  expect(markdown).toContain('| a plain call | wrong |');
  expect(markdown).toContain('!\\[x\\](http\\://a.test) \\@you \\<img\\>');
  expect(markdown).toContain('    write_file ```\n    # Hi');
  expect(markdown).not.toContain('sk-secret-key');
});

test.each([
  ['llamacpp', '--jinja'],
  ['vllm', '--enable-auto-tool-choice'],
  ['sglang', '--tool-call-parser'],
  ['library', '"tools" tag'],
])('says how to turn tools on for %s, and for no other server', async (owner, flag) => {
  const { trial } = await doctor(() => ({ text: 'I would read it.' }), { owner });
  expect(trial('plain').diagnosis.fix).toContain(flag);
  expect(trial('plain').diagnosis.fix).not.toContain('LM Studio');
});

test('a wrong task keeps the verdict from being green, and is named in it', async () => {
  const { report } = await doctor(only('no-call', () => ({ text: 'Lyon' })));
  expect([gradeOf(report.models[0]), describeVerdict(report.models[0], report)]).toEqual([
    'partial',
    'Tools mostly work with m, but it failed "no call when none is needed".',
  ]);
  expect(gradeOf((await doctor()).report.models[0])).toBe('pass');
});

test.each([
  [{ body: { max_tokens: 64 } }, 'own-limit'],
  [{ models: [{ id: 'm', contextWindow: 256 }] }, 'model-limit'],
])('a low limit from %j is not blamed on the model', async (group, cause) => {
  const { trial, requests } = await doctor(cutAfter(64), { group });
  expect([requests[0].body.max_tokens, trial('plain').diagnosis.id]).toEqual([64, cause]);
});

test("every task has a chat's two user messages, which reach the server as one", async () => {
  const { rates, requests } = await doctor((it) =>
    it.body.messages.some(({ role }, at, all) => role === all[at + 1]?.role)
      ? failWith(500, 'Conversation roles must alternate')(it)
      : undefined,
  );
  expect(rates).toEqual([8, 8]);
  expect(requests[0].body.messages[1].content).toMatch(/^<workspace>.*\n\nRead the file/);
});

test('says how long a server has been silent', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const shown = [];
  await doctor(
    only('typed', () => void vi.advanceTimersByTime(11_000)),
    { host: { onProgress: ({ doing }) => shown.push(doing) } },
  );
  expect(shown.filter((it) => it.includes('typed')).map((it) => it.split('arguments')[1])).toEqual([
    '',
    ', silent for 10 s',
    ', silent for 11 s',
    '',
  ]);
});
