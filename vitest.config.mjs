import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const unitFiles = ['src', 'test']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((it) => join(folder, it)))
  .map((file) => file.replaceAll(sep, '/'))
  .filter((file) =>
    /^(?!test\/(?:agents|editor|install|packaged|pages)\/).*\.test\.ts$/.test(file),
  );
const mocksModules = (file) => readFileSync(file, 'utf8').includes('vi.mock(');

const unit = {
  testTimeout: process.env.PROPERTY_RUNS ? 0 : 60_000,
  expect: { poll: { timeout: 10_000 } },
  unstubEnvs: true,
  unstubGlobals: true,
};
const slow = { testTimeout: 120_000, expect: { poll: { timeout: 20_000, interval: 100 } } };

const projects = {
  // Loading the source once for each worker, and not for each file, saves a third of the time.
  unit: { ...unit, include: unitFiles.filter((it) => !mocksModules(it)), isolate: false },
  'unit-mocked': { ...unit, include: unitFiles.filter(mocksModules) },
  packaged: { include: ['test/packaged/*.test.ts'], testTimeout: 600_000 },
  install: { include: ['test/install/*.test.ts'], testTimeout: 600_000 },
  pages: { ...slow, include: ['test/pages/*.test.ts'] },
  agents: { ...slow, include: ['test/agents/*.test.ts'] },
  // One editor at a time, which the files share.
  editor: {
    ...slow,
    include: ['test/editor/*.test.ts'],
    fileParallelism: false,
    isolate: false,
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
};

/** The first run needs an empty profile. When it goes first, the other files take over its editor. */
class FirstRunFirst extends BaseSequencer {
  async sort(files) {
    const isLater = ({ moduleId }) => !moduleId.endsWith('first-run.test.ts');
    return (await super.sort(files)).toSorted((a, b) => isLater(a) - isLater(b));
  }
}

export default defineConfig({
  test: {
    maxWorkers: '100%',
    sequence: { sequencer: FirstRunFirst },
    projects: Object.entries(projects).map(([name, test]) => ({ test: { name, ...test } })),
  },
});
