import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { History } from '../../../history/history';
import { Recorder } from '../../../session/recorder';
import { guardSettingsOf, requestLimitsOf } from '../../../session/settings';
import { examine, type DoctorHost } from '../../../doctor/doctor';
import { reportAsMarkdown } from '../../../doctor/markdown';
import { describePlan, type Plan } from '../../../doctor/plan';
import { hostOf, readEndpoint, shownUrl, type Endpoint } from '../../../upstream/endpoint';
import { EndpointError } from '../../../upstream/errors';
import { findModels } from '../../../upstream/listing/find-models';
import { asText } from '../../../util/fields';
import type { JsonObject } from '../../../util/json';
import type { ModelInfo } from '../../../wire/model';
import { label, notice } from '../plain-text';
import { withAdvice } from '../provider/advice';
import type { Group } from '../provider/offered-model';
import type { Provider } from '../provider/provider';
import { currentSettings } from '../settings';
import type { PagePanel } from '../views/page-panel';
import type { Action } from '../../../ui/protocol';
import { pickModels } from './pick-models';
import { showingErrors } from './register';
import { tryEndpoint } from './try-endpoint';
import { UserError } from './user-error';

const title = 'Test Endpoint';
const REPEATS = 5;

export interface TestContext {
  readonly provider: Provider;
  readonly history: History;
  readonly page: PagePanel;
  readonly version: string;
}

/** @param key The key of the group to test. If there is no such group, the user chooses one. */
export async function testEndpoint(context: TestContext, key?: string): Promise<void> {
  const groups = await context.provider.readGroups();
  const group = groups.find((it) => it.key === key) ?? (await pickGroup(groups));
  if (!group) return;
  try {
    await examineGroup(group.configuration, context);
  } catch (error) {
    if (!(error instanceof EndpointError)) throw error;
    // Without a button, the editor would show only the start of the message.
    void vscode.window
      .showErrorMessage(notice(withAdvice(error).message), 'Try Again')
      .then((again) => again && showingErrors(() => testEndpoint(context, group.key)));
  }
}

async function examineGroup(group: JsonObject, { history, page }: TestContext): Promise<void> {
  const found = await attempt('Asking the endpoint for its models', async (signal) => {
    const endpoint = readEndpoint(group);
    return { endpoint, models: await findModels(endpoint, signal) };
  });
  const plan = found && (await pickPlan(found.models));
  if (!plan) return;
  const { endpoint } = found;
  const settings = currentSettings();
  let counted = 0;
  const report = await attempt('Testing', (signal, progress) =>
    examine(endpoint, plan, {
      signal,
      stallMs: requestLimitsOf(settings).stallMs,
      settings: guardSettingsOf(settings),
      onProgress({ done, total, doing }) {
        const message = notice(`${doing} (${done + 1} of ${total})`);
        progress.report({ message, increment: (100 * (done - counted)) / total });
        counted = done;
      },
      record: recorderFor(endpoint, history),
    }),
  );
  if (!report) return;
  page.show('Toolmend: Endpoint Test', { type: 'doctor', report });
}

export async function onReportAction(
  action: Action,
  { page, history, version }: TestContext,
): Promise<void> {
  if (action.type === 'copyReport' && page.shown?.type === 'doctor') {
    await vscode.env.clipboard.writeText(reportAsMarkdown(page.shown.report, version));
    vscode.window.setStatusBarMessage('Copied the report', 3000);
  } else if (action.type === 'openRow' && history.summary(action.id))
    await vscode.commands.executeCommand('toolmend.showCall', action.id);
  else void vscode.window.showInformationMessage('That call is no longer in the history.');
}

async function attempt<T>(...args: Parameters<typeof tryEndpoint<T>>): Promise<T | undefined> {
  const result = await tryEndpoint(...args);
  if (result instanceof EndpointError) throw result;
  return result;
}

async function pickGroup(groups: readonly Group[]): Promise<Group | undefined> {
  const choices = groups.map((group, index) => ({
    label: label(shownUrl(asText(group.configuration.url))),
    // Two endpoints may share a URL.
    description: `endpoint ${index + 1}, ${group.configuration.apiKey ? 'with a key' : 'no key'}`,
    detail: label(group.models.map(({ id }) => id).join(', ')),
    group,
  }));
  if (choices.length === 0)
    throw new UserError('There is no endpoint yet. Run "Toolmend: Add Endpoint".');
  return (choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices, { title }))
    ?.group;
}

async function pickPlan(all: readonly ModelInfo[]): Promise<Plan | undefined> {
  const ids =
    all.length > 1
      ? await pickModels(title, 'Which models should be tested?', all)
      : all.map(({ id }) => id);
  if (!ids) return undefined;
  const models = all.filter(({ id }) => ids.includes(id));
  const choices = [
    { label: 'All tasks', plan: { models, runs: 1, hasLongPrompt: true } },
    { label: 'Without the long prompt', plan: { models, runs: 1, hasLongPrompt: false } },
    { label: `All tasks, ${REPEATS} times`, plan: { models, runs: REPEATS, hasLongPrompt: true } },
  ].map((it) => ({ ...it, detail: describePlan(it.plan) }));
  const placeHolder = `What should be sent to ${label(ids.join(', '))}? No tool is run.`;
  return (await vscode.window.showQuickPick(choices, { title, placeHolder, ignoreFocusOut: true }))
    ?.plan;
}

/** Records the doctor's calls directly in the history, bypassing the log and the badge. */
function recorderFor(endpoint: Endpoint, history: History): NonNullable<DoctorHost['record']> {
  return (model, attempts, { isRight, detail }) => {
    const ids: string[] = [];
    const result = isRight ? 'It is the right answer.' : `It is a wrong answer. ${detail ?? ''}`;
    const recorder = new Recorder(
      {
        add({ record, schema }) {
          ids.push(record.id);
          history.add({
            schema,
            record: record.fate === 'forwarded' ? { ...record, fate: 'unknown', result } : record,
          });
        },
        addResult() {},
      },
      () => {},
    );
    const facts = {
      source: 'doctor',
      endpoint: hostOf(endpoint),
      request: randomUUID(),
      model,
    } as const;
    attempts.forEach(recorder.startRound(facts, []));
    return ids;
  };
}
