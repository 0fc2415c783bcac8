import { editsOf } from '../../engine/syntax/edits';
import { kindOfStringEdit } from '../../engine/syntax/string-edits';
import type { Repair, TextEdit } from '../../engine/types';
import { addTo } from '../../util/groups';
import { align } from './align';
import { compose, textAfter, type Edit, type Segment } from './segments';
import { ValueEditor } from './value-edits';

/** Each pass parses the whole text again. Real calls need three or four. */
const MAX_PASSES = 24;

/** Diffs the raw text against what ran, character by character, tying each change to its repair. */
export function diffOf(raw: string, repairs: readonly Repair[]): Segment[] {
  const indexes = new Map(repairs.map((repair, index) => [repair, index]));
  const tie = (edit: TextEdit, repair: Repair): Edit => ({
    ...edit,
    repair: indexes.get(repair) ?? 0,
  });
  let segments = compose([{ text: raw }], textEdits(raw, repairs, tie));

  let pending = repairs.filter(({ action }) => action);
  for (let pass = 0; pending.length > 0 && pass < MAX_PASSES; pass++) {
    const editor = new ValueEditor(textAfter(segments));
    const { ready, deferred } = splitByReadiness(pending);
    const edits = ready.flatMap((repair) => {
      const inner = innerRepairOf(repairs, indexes.get(repair) ?? 0);
      return editor
        .editsFor(repair)
        .map((edit) => tie(edit, (edit.text !== '' && inner) || repair));
    });
    segments = compose(
      segments,
      edits.concat(editor.removals().map(({ edit, repair }) => tie(edit, repair))),
    );
    pending = deferred;
  }
  return segments;
}

function textEdits(
  raw: string,
  repairs: readonly Repair[],
  tie: (edit: TextEdit, repair: Repair) => Edit,
): Edit[] {
  const sharing = new Map<string, Repair[]>();
  const spanOf = ({ start, end }: TextEdit): string => `${start}-${end}`;
  for (const repair of repairs) {
    if (repair.edit) addTo(sharing, spanOf(repair.edit), repair);
  }
  return editsOf(repairs).flatMap((edit) => {
    const candidates = sharing.get(spanOf(edit)) ?? [];
    const own = candidates.find((repair) => repair.edit === edit);
    if (!own) return [];
    if (edit.start === edit.end || edit.text === '') return [tie(edit, own)];
    return align(raw.slice(edit.start, edit.end), edit.text).map(({ start, end, text }) => {
      const small = { start: start + edit.start, end: end + edit.start, text };
      const kind = kindOfStringEdit(raw, small);
      return tie(small, candidates.find((repair) => repair.kind === kind) ?? own);
    });
  });
}

/**
 * Returns the text repair that decoding a string needed. It follows that decoding and has no edit.
 */
function innerRepairOf(repairs: readonly Repair[], index: number): Repair | undefined {
  const next = repairs[index + 1];
  return next && !next.edit && !next.action ? next : undefined;
}

/** Defers each repair that must wait for an earlier one at or above its path, which may move it. */
function splitByReadiness(repairs: readonly Repair[]): { ready: Repair[]; deferred: Repair[] } {
  const [ready, deferred]: [Repair[], Repair[]] = [[], []];
  const taken = new Set<string>();
  for (const repair of repairs) {
    const { path } = repair;
    const ancestors = [
      '',
      path,
      ...[...path.matchAll(/[.[]/g)].map(({ index }) => path.slice(0, index)),
    ];
    (ancestors.some((it) => taken.has(it)) ? deferred : ready).push(repair);
    taken.add(path);
  }
  return { ready, deferred };
}
