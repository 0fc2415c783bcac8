import { randomUUID } from 'node:crypto';
import { writeSync } from 'node:fs';
import { resolve } from 'node:path';
import type { HintHook, HookedCall } from '../../agents/hint-hook';
import { agentsFor } from '../../diagnose/bare-output';
import { diagnose } from '../../diagnose/diagnose';
import { hunksIn } from '../../diagnose/edits/patch';
import { problemIdOf } from '../../diagnose/problem-id';
import { historyFolder } from '../../history/home';
import { HistoryWriter } from '../../history/writer';
import { hasLastingFix, hintFor } from '../../learn/hints/hint';
import { projectOf } from '../../learn/project';
import { folderChangesOf } from '../../learn/remedy';
import { rawTextOf } from '../../model/build-call';
import type { CallRecord } from '../../model/call';
import type { GivenHint } from '../../model/note';
import { resultOf, type CallResult } from '../../model/result';
import { summaryOf, type Summary } from '../../model/summary';
import { asObject, asText } from '../../util/fields';
import { isWithin } from '../../util/files';
import { realPathInside } from '../../util/inside';
import type { JsonObject } from '../../util/json';
import { pastFixes, refreshPastFixes } from './past-fixes';
import { readHookSettings } from './settings';

const MAX_HINTS = 3;
const BRACKETS_NOTE = 'Angle brackets are escaped here, but not in the file.';

/**
 * Answers an event whose calls may have failed. An event without calls means that a chat has begun.
 */
export async function giveHints(
  hook: HintHook,
  event: JsonObject,
  calls: readonly HookedCall[],
): Promise<void> {
  const [folder, named] = [resolve(asText(event.cwd)), process.env[hook.projectVariable ?? '']];
  const root = named && isWithin(folder, [named]) ? resolve(named) : folder;
  const { limits } = await readHookSettings();
  if (calls.length === 0 && limits.enabled) refreshPastFixes(projectOf(root));
  const chat = asText(event.session_id ?? event.sessionId) || undefined;
  const hints: GivenHint[] = [];
  for (const given of calls) {
    const hooked = hook.complete?.(given, event) ?? given;
    const args = typeof hooked.args === 'string' ? hooked.args : asObject(hooked.args);
    const start = resolve(folder, hooked.folder ?? '');
    const call = summaryOfHooked(hooked, args, hook.agent, start);
    const problem = problemIdOf(call);
    if (problem === undefined || hints.length === MAX_HINTS) continue;
    const project = projectOf(root);
    const remedy =
      limits.enabled && hasLastingFix(call.cause) ? (await pastFixes(project))[problem] : undefined;
    const changes = folderChangesOf(call).filter((it) => it !== call.subject);
    const text = hintFor(
      { call, args, error: hooked.text, root, folder: resolve(start, ...changes) },
      remedy && { remedy, project },
    );
    if (text === undefined) continue;
    const note = hook.escapesAngleBrackets && /[<>]/.test(text) ? `\n${BRACKETS_NOTE}` : '';
    const message = `Toolmend, on ${subjectOf(hooked, calls)}: ${text}${note}`;
    const facts = {
      id: randomUUID(),
      time: new Date().toISOString(),
      chat,
      agent: hook.agent,
      workspace: root,
    };
    hints.push({
      type: 'hint',
      ...facts,
      message,
      problem,
      callId: hooked.callId || undefined,
      argumentKey: call.argumentKeys[0] ?? '',
    });
  }
  if (hints.length === 0) return;
  writeSync(
    1,
    JSON.stringify(hook.answer(hints.map(({ message }) => message).join('\n\n'), event)),
  );
  if (limits.enabled)
    await new HistoryWriter(historyFolder()).append(
      hints.map((note) => ({ note })),
      limits,
    );
}

/** Names the call that a hint is about, since the model may have made several at once. */
function subjectOf(call: HookedCall, failed: readonly HookedCall[]): string {
  const id = failed.length > 1 && /^[\w-]{1,64}$/.test(call.callId ?? '') ? ` ${call.callId}` : '';
  return call.isPending ? 'the patch that does not fit' : `the call${id} that failed`;
}

function summaryOfHooked(
  call: HookedCall,
  args: string | object,
  agent: string,
  workspace: string,
): Summary {
  const { tool } = call;
  const facts = {
    id: '',
    time: '',
    request: '',
    retry: 0,
    source: 'hook',
    model: '',
    outcome: 'unchecked',
    repairs: [],
  } as const;
  const record: CallRecord = {
    ...facts,
    tool,
    agent,
    workspace,
    raw: rawTextOf(args),
    ...resultOfHooked(call, agent, workspace),
  };
  return summaryOf(diagnose(record, record));
}

function resultOfHooked(call: HookedCall, agent: string, folder: string): CallResult {
  if (!call.isPending) return agentsFor(agent)[0]?.readResult(call) ?? resultOf('ran', call.text);
  const hunks = hunksIn(asText(call.args));
  const isAdded = (path: string): boolean => hunks.some((it) => it.path === path && it.text === '');
  const lacksFile = hunks.some(
    ({ path = '' }) => !isAdded(path) && !realPathInside(path, folder, [folder]),
  );
  return { fate: 'failed', cause: lacksFile ? 'path-not-found' : 'edit-not-found' };
}
