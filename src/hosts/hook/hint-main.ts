// This runs after every call of an agent, so it only decides whether the slower part is needed.
import { readFileSync } from 'node:fs';
import type { HookedCall } from '../../agents/hint-hook';
import { HINT_HOOKS } from '../../agents/hint-hooks';
import { hunksIn, isInFile } from '../../diagnose/edits/patch';
import { asObject, asText } from '../../util/fields';
import { readInside } from '../../util/inside';
import { parseJson } from '../../util/json';

const EDGE_LENGTH = 2000;
/** Matches any failure that has a hint, for a command whose exit code is hidden or unknown. */
const MAY_HAVE_FAILED =
  /not found|no such file|not recogni[sz]ed|unrecogni[sz]ed|(?:unknown|invalid|illegal) (?:option|flag)|missing script|no rule to make|not a git repo|ENOENT|ERR_PNPM|no module named|(?:can't|cannot|could not) (?:open|find)|no configuration file|no targets|permission denied|未找到|没有那个|不是/i;

function needsLook({ looksFailed, isPending, args, text }: HookedCall, folder: string): boolean {
  if (isPending)
    return hunksIn(asText(args)).some(
      ({ path = '', text: hunk }) =>
        hunk !== '' && !isInFile(hunk, readInside(path, folder, [folder])?.toString() ?? ''),
    );
  const isCommand = typeof asObject(args).command === 'string';
  return (
    looksFailed === true ||
    (isCommand &&
      MAY_HAVE_FAILED.test(`${text.slice(0, EDGE_LENGTH)}\n${text.slice(-EDGE_LENGTH)}`))
  );
}

async function main(): Promise<void> {
  const hook = HINT_HOOKS.find(({ program }) => program === process.argv[2]);
  const event = asObject(parseJson(readFileSync(0, 'utf8')));
  const folder = asText(event.cwd);
  if (!hook || folder === '') return;
  const calls = hook.callsIn(event).filter((it) => needsLook(it, folder));
  const isStart =
    event.hook_event_name === 'SessionStart' || (!('toolName' in event) && 'source' in event);
  if (calls.length === 0 && !isStart) return;
  const { giveHints } = require('./give-hints') as typeof import('./give-hints');
  await giveHints(hook, event, calls);
}

// Errors are swallowed and only lose the hint, since a non-zero exit may end the agent's turn.
main().catch(() => {});
