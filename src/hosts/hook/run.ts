import { buffer } from 'node:stream/consumers';
import type { FindSchema } from '../../agents/agent';
import { isEditorHarness, readHookEvent } from '../../agents/copilot-cli/hook';
import { runtimeSchemas } from '../../agents/copilot-cli/schemas';
import { historyFolder } from '../../history/home';
import { HistoryWriter } from '../../history/writer';
import { DecodeError, decodeText } from '../../util/decode';
import { parseJson } from '../../util/json';
import { decide } from './decide';
import { editorSchemas } from './editor-tools';
import { readHookSettings } from './settings';

function schemasFor(event: unknown): FindSchema {
  const own = runtimeSchemas();
  if (!isEditorHarness(process.env)) return own;
  const lent = editorSchemas(readHookEvent(event)?.workspace);
  return (tool) => own(tool) ?? lent(tool);
}

/** Runs the hook. It always exits with 0, since the runtime denies a call whose hook fails. */
export async function runHook(): Promise<void> {
  process.stdout.on('error', () => {});
  try {
    const settings = await readHookSettings();
    const event = parseJson(decodeText(await buffer(process.stdin)));
    const decision = decide(event, schemasFor(event), settings);
    if (decision?.answer) process.stdout.write(JSON.stringify(decision.answer));
    if (!decision || !settings.limits.enabled) return;
    await new HistoryWriter(historyFolder()).append([decision.call], settings.limits);
  } catch (error) {
    // The call goes on as it would without the hook.
    if (error instanceof DecodeError)
      console.error(`Toolmend did not check this call, because of its input. ${error.message}`);
  }
}
