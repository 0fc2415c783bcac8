import type { Key } from '../../engine/json-path';
import { listOf } from '../../util/text';
import { EFFECTS, TARGETS, type Rejections, type Target } from './targets';

export interface Finding {
  /** The tool's name. Empty for a bare schema, and for a finding about the whole list. */
  readonly tool: string;
  readonly rule: string;
  /** The place in the input schema, such as `properties.tags`. Empty for its root, or the tool. */
  readonly path: string;
  readonly severity: 'error' | 'warning';
  readonly message: string;
  /** Who rejects it, and what then happens. */
  readonly rejectedBy: Rejections;
  readonly fix: string;
}

/** Sets a value, or with `undefined` removes it. */
export interface Edit {
  readonly keys: readonly Key[];
  readonly value: unknown;
}

/** A finding for an editor. All keys start at the top of the document. */
export interface PlacedFinding extends Finding {
  readonly keys: readonly Key[];
  /** An automatic fix, offered only if it is certain. */
  readonly quickFix: { readonly title: string; readonly edits: readonly Edit[] } | undefined;
}

/** Describes who rejects a tool, as in "OpenAI and Gemini: the whole request fails." */
export function describeRejections(rejectedBy: Rejections): string {
  const targets = Object.keys(rejectedBy) as Target[];
  return Object.entries(EFFECTS)
    .flatMap(([effect, words]) => {
      const names = targets.filter((it) => rejectedBy[it] === effect).map((it) => TARGETS[it]);
      return names.length > 0 ? [`${listOf(names, 'and')}: ${words}.`] : [];
    })
    .join(' ');
}
