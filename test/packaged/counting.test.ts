import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callOf, openHistory, temporaryFolder } from '../support/records';

const toolmend = (args, options) =>
  spawnSync(process.execPath, ['dist/cli.cjs', ...args], { encoding: 'utf8', ...options });
const call = (fields) => JSON.stringify({ tool: 'run', raw: '{}', outcome: 'valid', ...fields });
const result = (id, fate) => JSON.stringify({ type: 'ending', id, fate });

test.each(['a file', 'a pipe'])(
  'replay of %s loses no call and no result, and counts none twice',
  (kind) => {
    const others = Array.from({ length: 300 }, (_, at) =>
      call({ id: `other ${at}`, tool: 'other' }),
    );
    const first = [
      call({ id: 'a' }),
      ...others,
      result('a', 'failed'),
      call({ id: 'a', raw: '{"c":1}' }),
      call({ id: 'b' }),
    ].join('\n');
    const [one, two] = ['one', 'two'].map((name) => join(temporaryFolder(), name));
    writeFileSync(one, first);
    writeFileSync(two, [call({ id: 'b' }), result('b', 'ran')].join('\n'));
    const { stdout, stderr } = toolmend(
      ['replay', kind === 'a file' ? one : '-', two, '--tool', 'run', '--json'],
      { input: first },
    );
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { id: 'a', fate: 'failed' },
      { id: 'a', fate: 'forwarded', raw: '{"c":1}' },
      { id: 'b', fate: 'ran' },
    ]);
    expect(stderr).toContain('Left out 1 duplicate, since some calls are in more than one file.');
  },
);

test('the hook does not record again a call that an endpoint has just passed on', async () => {
  const home = temporaryFolder();
  const history = openHistory(join(home, 'history'));
  const forwarded = callOf('{"path": "a",}', { tool: 'view' });
  history.add(forwarded);
  async function hook(path) {
    await history.flush();
    toolmend(['hook'], {
      input: JSON.stringify({ toolName: 'view', toolArgs: { path } }),
      env: { HOME: home, TOOLMEND_HOME: home },
    });
    await history.catchUp();
    return history.calls.filter(({ source }) => source === 'hook').length;
  }
  expect([await hook('a'), await hook('b')]).toEqual([0, 1]);
  history.addResult(forwarded.record.id, { fate: 'ran' });
  expect(await hook('a')).toBe(2);
});
