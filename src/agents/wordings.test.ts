import { expect, test } from 'vitest';
import { AGENTS } from '.';
import { AGENT_WORDINGS } from './wordings';

test("has every agent's wording, in the agents' order", () => {
  expect(AGENT_WORDINGS).toMatchObject(AGENTS.map(({ id, readResult }) => ({ id, readResult })));
});
