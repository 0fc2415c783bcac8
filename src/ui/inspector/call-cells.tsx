import type { JSX } from 'preact';
import type { CallRow } from '../../inspect/inspector/call-rows';
import { distanceText } from '../../inspect/problem-words';
import { RESULT_ICONS, RESULT_MEANINGS, type ResultWord } from '../../inspect/results';
import { Inline } from '../code';
import { Icon } from '../parts';

export function Result({ word }: { word: ResultWord }): JSX.Element {
  return (
    <span class={`result ${word.replace(' ', '-')}`} title={RESULT_MEANINGS[word]}>
      <Icon name={RESULT_ICONS[word]} /> <span>{word}</span>
    </span>
  );
}

export function CallText({ row }: { row: CallRow }): JSX.Element {
  return (
    <span title={row.text}>
      <b>{row.tool || '(no name)'}</b> {row.text && <Inline text={row.text} />}
    </span>
  );
}

export function CauseText({
  row: { cause, errorLine, recoveredAfter },
}: {
  row: CallRow;
}): JSX.Element {
  const recovery =
    recoveredAfter === undefined ? '' : `\nThe agent recovered ${distanceText(recoveredAfter)}.`;
  return (
    <span title={errorLine && errorLine + recovery}>
      {cause}
      {cause && errorLine && ': '}
      {errorLine && (
        <span class="quiet">
          <Inline text={errorLine} />
        </span>
      )}
    </span>
  );
}
