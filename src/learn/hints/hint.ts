import { join } from 'node:path';
import { isRemote } from '../../diagnose/recovery/culprits';
import type { Reason } from '../../model/reason';
import { isWithin } from '../../util/files';
import { code } from '../names';
import { stillHolds } from '../on-disk';
import type { Remedy } from '../remedy';
import { editHint } from './edit-hint';
import { pathHint } from './path-hint';
import { directoryHint, scriptHint } from './project-hints';
import type { Scene } from './scene';

const FROM_DISK: Partial<Record<Reason, (scene: Scene) => string | undefined>> = {
  'edit-not-found': editHint,
  'edit-not-unique': editHint,
  'path-not-found': pathHint,
  'script-missing': scriptHint,
  'wrong-directory': directoryHint,
};

/** What worked for a problem earlier, and in which project. */
export interface PastFix {
  readonly remedy: Remedy;
  readonly project: string;
}

/** Whether a fix for this reason also applies next time. A missing path differs every time. */
export function hasLastingFix(reason: Reason | undefined): boolean {
  return /^(?:program-missing|script-missing|wrong-(?:usage|directory)|permission|timeout)$/.test(
    reason ?? '',
  );
}

/** Returns a hint for a failure, or undefined if Toolmend knows no more than the error says. */
export function hintFor(scene: Scene, past: PastFix | undefined): string | undefined {
  if (isRemote(scene.call)) return undefined;
  const { cause } = scene.call;
  const fromDisk = cause && FROM_DISK[cause]?.(scene);
  const isKnown = fromDisk !== undefined && past?.remedy.type === 'folder';
  return (
    [fromDisk, past && !isKnown && pastText(past, scene)].filter(Boolean).join('\n') || undefined
  );
}

function pastText({ remedy, project }: PastFix, { root, folder }: Scene): string | undefined {
  if (!stillHolds(remedy, project, folder)) return undefined;
  const start = 'When this failed before in this project,';
  if (remedy.type === 'prefix' || remedy.type === 'flags')
    return `${start} it worked with ${code(remedy.text)}.`;
  if (remedy.type !== 'folder') return `${start} ${code(remedy.text)} worked in its place.`;
  const path = join(project, remedy.text);
  return path !== folder && isWithin(path, [root])
    ? `${start} it worked in ${code(path)}.`
    : undefined;
}
