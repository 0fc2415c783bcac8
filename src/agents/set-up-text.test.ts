import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { agentLaunchers, launcherFor } from './launch';
import { setUpText } from './set-up-text';

const URL = 'http://127.0.0.1:8665';

function setUp(launcher, model, isPowerShell) {
  const launch = launcher.launch({ url: URL, key: 'k', model, models: [], args: [], env: {} });
  return { launch, text: setUpText(launcher, launch, isPowerShell) };
}

describe.skipIf(process.platform === 'win32').each(agentLaunchers())('$name in sh', (launcher) => {
  test.each(['qwen3:8b', "it's", 'a\'b "c" $HOME `id` \\'])(
    'gets its launch, with the model %s',
    (model) => {
      const { launch, text } = setUp(launcher, model, false);
      const print = 'JSON.stringify({ env: process.env, args: process.argv.slice(1) })';
      const agent = `${launcher.program}() { "$NODE" -p '${print}' -- "$@"; }`;
      const names = Object.keys(launch.env);
      const env = { NODE: process.execPath, ...Object.fromEntries(names.map((it) => [it, 'old'])) };
      const got = JSON.parse(execFileSync('/bin/sh', ['-c', `${agent}\n${text}`], { env }));
      expect([names.map((it) => got.env[it]), got.args]).toEqual([
        Object.values(launch.env),
        launch.args ?? [],
      ]);
    },
  );
});

describe('in PowerShell', () => {
  const linesOf = (program, model) => setUp(launcherFor(program), model, true).text.split('\n');

  test("Codex's arguments have no double quote, which Windows PowerShell would drop", () => {
    expect(linesOf('codex', 'qwen3:8b')).toEqual([
      "$env:OPENAI_API_KEY = 'k'",
      `codex -c model_provider=toolmend -c 'model_providers.toolmend={name=''Toolmend'',base_url=''${URL}/v1'',env_key=''OPENAI_API_KEY''}' -c 'model=''qwen3:8b'''`,
    ]);
  });

  test('opencode gets its provider and its model', () => {
    const [config, ...rest] = linesOf('opencode', 'qwen3:8b');
    expect(JSON.parse(/^\$env:OPENCODE_CONFIG_CONTENT = '(.*)'$/.exec(config)[1])).toMatchObject({
      provider: { toolmend: { options: { baseURL: `${URL}/v1` }, models: { 'qwen3:8b': {} } } },
      model: 'toolmend/qwen3:8b',
    });
    expect(rest).toEqual(["$env:OPENAI_API_KEY = 'k'", 'opencode']);
  });

  test('a variable is removed, and no kind of quote ends a value', () => {
    expect(linesOf('claude', "a'b’c")).toEqual(
      expect.arrayContaining([
        '$env:ANTHROPIC_API_KEY = $null',
        "$env:ANTHROPIC_MODEL = 'a''b’’c'",
      ]),
    );
  });
});
