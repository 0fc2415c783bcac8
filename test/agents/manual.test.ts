import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { manualUser } from './manual-user';

/** Each command of a page's console blocks, with the output that the page shows. */
function examplesIn(page) {
  const blocks = [...readFileSync(page, 'utf8').matchAll(/^```console\n(.*?)^```/gms)];
  return blocks.flatMap(([, block]) =>
    block
      .split(/^\$ /m)
      .slice(1)
      .map((it) => [it.slice(0, it.indexOf('\n')), it.slice(it.indexOf('\n') + 1)]),
  );
}

/** An ellipsis stands for anything. */
function patternOf(shown) {
  const parts = shown.trim().split(/\n?…\n?/);
  return new RegExp(
    `^${parts.map((it) => it.replace(/[^\w\s]/g, (char) => (char < '\x7f' ? `\\${char}` : char))).join('[^]*')}$`,
  );
}

const pages = ['README.md', ...readdirSync('docs').map((it) => `docs/${it}`)];

test.each(pages.filter((it) => examplesIn(it).length > 0))(
  'the commands of %s print what it shows',
  async (page) => {
    const run = await manualUser();
    for (const [command, shown] of examplesIn(page))
      expect.soft((await run(command)).trim(), command).toMatch(patternOf(shown));
  },
);
