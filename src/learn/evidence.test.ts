import { expect, test } from 'vitest';
import { evidenceOf, hintEvidence, lessonEvidence, risesIn } from './evidence';
import { rateOf } from './rates';

const trials = (text) => Array.from(text, (it) => it === 'x');
const chance = (time, failures, facts) => ({
  chat: [{ time, chat: `${time}`, model: 'a', agent: 'codex', ...facts }],
  failures,
});

function seeded(seed) {
  let state = seed * 7919;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** A chat with the problem has it many times, and the next chat is as the last one was with the chance `stickiness`. */
function withoutEffect(random, count, rate, stickiness) {
  let isBad = false;
  return Array.from({ length: count }, (_, at) => {
    if (at === 0 || random() >= stickiness) isBad = random() < rate;
    return chance(at, isBad ? 1 + Math.floor(random() * 20) : 0, {
      model: at < count / 2 ? 'a' : 'b',
      agentVersion: `${Math.floor(at / 10)}`,
    });
  });
}

test("gives Wilson's interval", () => {
  expect(rateOf(trials('xxx.......'))).toEqual({
    chats: 10,
    affected: 3,
    low: expect.closeTo(0.1078, 3),
    high: expect.closeTo(0.6032, 3),
  });
});

test.each([
  ['xxx', '..', 'too-early'],
  ['x.x.x', '.....', 'too-early'],
  ['xxxxxx', '......', 'fell'],
  ['x.xx.xx.xx.x', '....................', 'fell'],
  ['x.x.x.', 'x..x.x.xx..x', 'unchanged'],
  ['x.....x.....x.....', 'xxx.xxxxx.xxx', 'rose'],
])('%s and then %s is %s', (before, since, verdict) => {
  expect(evidenceOf(trials(before), trials(since)).verdict).toBe(verdict);
});

test.each([
  [0.15, 0],
  [0.5, 0],
  [0.3, 0.5],
  [0.5, 0.7],
])(
  'with no effect, a rate of %f and a stickiness of %f, under one run in twenty claims one',
  (rate, stickiness) => {
    const runs = Array.from({ length: 400 }, (_, seed) =>
      withoutEffect(seeded(seed + 1), 60, rate, stickiness),
    );
    // As a user would, the lesson is added right after the third chat with the problem, or at a fixed time.
    const third = (chances) => chances.filter(({ failures }) => failures)[2]?.chat[0].time + 1;
    for (const timeOf of [third, () => 30]) {
      const claims = runs.filter((it) =>
        ['fell', 'rose'].includes(lessonEvidence(it, timeOf(it)).verdict),
      );
      expect(claims.length).toBeLessThan(runs.length / 20);
    }
    expect(runs.filter((it) => risesIn([it])[0]).length).toBeLessThan(runs.length / 20);
  },
);

test('finds a real fall from half of the chats to a twentieth in most runs', () => {
  const found = Array.from({ length: 100 }, (_, seed) => {
    const random = seeded(seed + 1);
    return lessonEvidence(
      Array.from({ length: 60 }, (__, at) => chance(at, Number(random() < (at < 30 ? 0.5 : 0.05)))),
      30,
    );
  });
  expect(found.filter(({ verdict }) => verdict === 'fell').length).toBeGreaterThan(70);
});

test.each([
  ['model', { model: 'b' }, 'b'],
  ['agent-version', { agentVersion: '2' }, 'codex 2'],
])('flags a problem that rose with the %s', (change, facts, name) => {
  const chances = Array.from({ length: 24 }, (_, at) =>
    at < 12
      ? chance(at, 0, { agentVersion: '1' })
      : chance(at, Number(at % 6 > 0), { agentVersion: '1', ...facts }),
  );
  expect(risesIn([chances])).toMatchObject([
    { change, name, before: { affected: 0 }, since: { affected: 10, chats: 12 } },
  ]);
});

test('a hint is judged by whether a chat failed in the same way again', () => {
  const chances = Array.from({ length: 20 }, (_, at) => chance(at, at < 8 ? 3 : at < 16 ? 1 : 0));
  const hinted = new Set(chances.slice(8, 16).map(({ chat }) => chat[0].chat));
  expect(hintEvidence(chances, hinted)).toMatchObject({
    verdict: 'fell',
    before: { affected: 8, chats: 8 },
    since: { affected: 0, chats: 8 },
  });
});
