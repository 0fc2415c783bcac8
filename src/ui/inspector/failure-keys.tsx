import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Icon } from '../parts';

type Step = (() => void) | undefined;

/** Buttons and keys for going back, and for stepping from one failure to the next. */
export function FailureKeys({
  back,
  backName,
  previous,
  next,
}: {
  back(this: void): void;
  backName: string;
  previous: Step;
  next: Step;
}): JSX.Element {
  useLayoutEffect(() => {
    function onKeyDown({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
      if (
        ctrlKey ||
        metaKey ||
        altKey ||
        target instanceof HTMLInputElement ||
        target instanceof HTMLSelectElement
      )
        return;
      const steps: Record<string, Step> = { n: next, p: previous, Escape: back };
      steps[key]?.();
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  });
  return (
    <>
      <button class="button" aria-keyshortcuts="Escape" onClick={back}>
        <Icon name="arrow-left" /> {backName}
      </button>
      <span class="buttons">
        <button class="button" aria-keyshortcuts="P" disabled={!previous} onClick={previous}>
          Previous failure <kbd>P</kbd>
        </button>
        <button class="button" aria-keyshortcuts="N" disabled={!next} onClick={next}>
          Next failure <kbd>N</kbd>
        </button>
      </span>
    </>
  );
}
