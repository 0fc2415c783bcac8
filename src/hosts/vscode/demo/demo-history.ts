import { claudeCode } from '../../../agents/claude-code';
import { diagnose } from '../../../diagnose/diagnose';
import { History } from '../../../history/history';
import { historyFolder } from '../../../history/home';
import { DEMO_TASKS, type DemoStep } from './demo-tasks';

const [DAYS, CHATS, DAY_MS] = [21, 42, 86_400_000];
const MODELS = ['demo-large', 'demo-small'];
const PROJECTS = ['shop', 'shop', 'billing'];
const FILES = ['cart', 'checkout', 'invoice', 'search', 'prices', 'orders', 'coupons'];

/** Builds an in-memory history of three made-up weeks of an agent's work, the same each time. */
export function demoHistory(): History {
  const limits = { enabled: false, maxBytes: Infinity, maxDays: Infinity };
  const history = new History({
    folder: historyFolder(),
    limits: () => limits,
    diagnose,
    warn() {},
  });
  let seed = 7;
  const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const today = new Date().setHours(0, 0, 0, 0);
  for (let number = 0; number < CHATS; number++) {
    // The second model comes into use halfway.
    const model = number >= CHATS / 2 && random(3) > 0 ? 1 : 0;
    const [chat, workspace] = [`demo${number}`, `/demo/${PROJECTS[random(PROJECTS.length)]}`];
    let time =
      today -
      (DAYS - Math.floor((number * DAYS) / CHATS)) * DAY_MS +
      (9 * 60 + random(480)) * 60_000;
    const file = `${workspace}/src/${FILES[random(FILES.length)]}.ts`;
    const steps = Array.from({ length: 5 + random(6) }, () =>
      stepsFor(random(100), model, file),
    ).flat();
    const explorer = number % 4 === 1 ? 3 : 0;
    if (explorer > 0)
      steps.unshift([
        'Agent',
        { description: 'Find where totals are added up' },
        'They are in cart.ts.',
        14,
      ]);
    for (const [at, [tool, input, text, seconds = 0, failed]] of steps.entries()) {
      const milliseconds = 1500 + random(4000);
      const cost = {
        inputTokens: 21_000 + 900 * at,
        cachedTokens: 20_000 + 900 * at,
        outputTokens: 60 + random(200),
        milliseconds,
      };
      const [id, made, ended] = [
        `${chat}-${at}`,
        (time += milliseconds),
        time + 1000 * seconds + 30,
      ];
      if (tool !== 'Agent') time = ended;
      const result = claudeCode.readResult({ tool, text, isError: failed !== undefined });
      const facts = {
        id,
        request: id,
        retry: 0,
        source: 'demo',
        agent: claudeCode.id,
        model: MODELS[model] ?? '',
        chat,
        workspace,
        cost,
      } as const;
      const subagent = at > 0 && at <= explorer ? 'explorer' : undefined;
      const sent = {
        tool,
        raw: JSON.stringify(input),
        outcome: 'valid',
        repairs: [],
        watched: true,
        subagent,
      } as const;
      history.add({
        schema: undefined,
        record: {
          ...result,
          ...facts,
          ...sent,
          time: new Date(made).toISOString(),
          ended: new Date(ended).toISOString(),
        },
      });
    }
    if (number % 13 === 12)
      history.addNote({
        type: 'stop',
        id: chat,
        chat,
        time: new Date(time + 1).toISOString(),
        message: 'Prompt is too long',
      });
  }
  return history;
}

function stepsFor(roll: number, model: number, file: string): readonly DemoStep[] {
  let left = roll;
  const task = DEMO_TASKS.find(({ weights }) => (left -= weights[model] ?? 0) < 0) ?? DEMO_TASKS[0];
  return task?.steps(file) ?? [];
}
