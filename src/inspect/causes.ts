import type { CallRecord } from '../model/call';
import type { Cause } from '../model/result';

/** Why a call did not work: its cause, or that Toolmend refused it. */
export type Reason = Cause | 'refused';

/** `name` fits a narrow row. `advice` is one line for the user. */
export const REASONS: Record<Reason, { readonly name: string; readonly advice: string }> = {
  'edit-not-found': {
    name: 'text not found',
    advice:
      'Have the model read the file again just before it edits, and copy a few lines exactly.',
  },
  'edit-not-unique': {
    name: 'text not unique',
    advice: 'Have the model include the lines around the text, so that it matches one place only.',
  },
  'not-read-first': {
    name: 'file not read first',
    advice: 'Tell the model, in your instructions, to read a file before it changes it.',
  },
  'path-not-found': {
    name: 'no such path',
    advice: "Describe the project's layout in your instructions, or have the model search first.",
  },
  'path-not-absolute': {
    name: 'relative path',
    advice: 'Tell the model, in your instructions, to give absolute paths.',
  },
  'already-exists': {
    name: 'already exists',
    advice: 'Tell the model to edit a file that exists, rather than create it again.',
  },
  'command-failed': {
    name: 'command failed',
    advice:
      'Often part of the work. If one keeps failing, put the right command in your instructions.',
  },
  timeout: {
    name: 'timed out',
    advice: 'Allow the tool more time, or have long work run in the background.',
  },
  declined: {
    name: 'declined',
    advice: 'You, a permission rule or a hook stopped it. Allow it there if it should run.',
  },
  'invalid-call': {
    name: 'rejected',
    advice:
      "Check the call against the tool's schema. Toolmend can repair many, and its strict option catches more.",
  },
  repeated: {
    name: 'loop stopped',
    advice:
      'The model kept sending a call that had failed. Give it the right text or path yourself.',
  },
  suspect: {
    name: 'looked damaged',
    advice: 'If the model keeps sending such calls unchanged, have suspect calls only shown.',
  },
  'maybe-quoted': {
    name: 'maybe quoted',
    advice: "If it was an example, all is well. If not, turn on the server's tool-call parser.",
  },
  lost: {
    name: 'call lost',
    advice: "Look at the server's log and at any proxy in between, or try another model.",
  },
  refused: {
    name: 'refused',
    advice: 'If a field keeps failing, make its description clearer, or try another model.',
  },
  other: {
    name: 'failed',
    advice: "The tool's own error text is all that is known. Read it for the cause.",
  },
};

/** A call that was declined, or may only have been an example, did not run and did not fail. */
export function isFailure(reason: Reason | undefined): reason is Reason {
  return reason !== undefined && reason !== 'declined' && reason !== 'maybe-quoted';
}

/** Nothing for a call that worked, or of which that is not known. */
export function reasonOf({
  cause,
  outcome,
  fate,
  watched,
}: Pick<CallRecord, 'cause' | 'outcome' | 'fate' | 'watched'>): Reason | undefined {
  return (
    cause ?? (fate === 'withheld' && (outcome === 'refused' || watched) ? 'refused' : undefined)
  );
}
