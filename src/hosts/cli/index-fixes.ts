// Started by the hook, in the background: see hosts/hook/past-fixes.ts.
import { existsSync, rmSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { findProblems } from '../../diagnose/failures';
import { replaceFile } from '../../history/replace-file';
import { hasLastingFix } from '../../learn/hints/hint';
import { chatsByProject } from '../../learn/project';
import { remedyFor } from '../../learn/remedy';
import { fixIndexFile, readingMarkFile, type FixIndex } from '../hook/past-fixes';
import { gatherIn } from './input/gather';

/** Only so many bytes of the newest logs are read. */
const MAX_BYTES = 200_000_000;

async function main(project: string): Promise<void> {
  const [file, mark, start] = [fixIndexFile(project), readingMarkFile(project), Date.now()];
  try {
    const { calls } = await gatherIn(project, 'failures', MAX_BYTES);
    const own = chatsByProject(calls.calls).get(project)?.flat() ?? [];
    const problems = findProblems(own, ({ cause }) => hasLastingFix(cause));
    const fixes = Object.fromEntries(
      problems.map(({ id, failures }) => [id, remedyFor(failures, project)?.remedy]),
    );
    const index: FixIndex = { milliseconds: Date.now() - start, fixes };
    // The hook may have been uninstalled in the meantime.
    if (existsSync(mark)) await replaceFile(file, JSON.stringify(index));
  } finally {
    rmSync(mark, { force: true });
  }
}

setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
void main(process.argv[2] ?? '');
