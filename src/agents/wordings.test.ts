import { expect, test } from 'vitest';
import { AGENTS } from '.';
import { AGENT_WORDINGS } from './wordings';

test("has every agent's wording, in the agents' order", () => {
  expect(AGENT_WORDINGS).toEqual(
    AGENTS.map((agent) =>
      Object.fromEntries(['id', 'readResult', 'bareOutput'].map((key) => [key, agent[key]])),
    ),
  );
});
