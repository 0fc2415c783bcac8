import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = join(import.meta.dirname, '../cases');

/**
 * The model-labelled calls of test/cases/. `tool`, `raw` and `options` are given to `checkToolCall`. `expect` is the
 * outcome, where `either` means repaired to exactly `value`, or refused. `kinds` are repairs that must be reported,
 * `fields` must be named by the retry message, and `warning` must be given at `path`.
 */
export const cases = readdirSync(folder)
  .filter((name) => name.endsWith('.jsonl'))
  .flatMap((name) => readFileSync(join(folder, name), 'utf8').trim().split('\n'))
  .map((line) => JSON.parse(line));
