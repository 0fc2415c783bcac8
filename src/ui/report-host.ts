import type { InspectorState } from '../inspect/inspector/data';
import { unpack, type Packed } from '../inspect/inspector/packed';
import { changedState, readState } from '../inspect/inspector/read-state';
import { inspectorViewOf } from '../inspect/inspector/view';
import type { Host, Page } from './protocol';

/** Answers the page from the report's own data. The state is in the URL, so Back and links work. */
export function reportHost(json: string, show: (page: Page) => void): Host {
  const data = unpack(JSON.parse(json) as Packed);
  const addressOf = (state: object): string => `#${encodeURIComponent(JSON.stringify(state))}`;
  const placeOf = ({ page, chat, call }: InspectorState): string => [page, chat, call].join();
  async function showAddress(): Promise<void> {
    const state = stateInAddress();
    show({ type: 'inspector', state, view: await inspectorViewOf(data, state), isReport: true });
  }
  window.addEventListener('popstate', () => void showAddress());
  return {
    setState() {},
    postMessage(message) {
      const now = stateInAddress();
      if (message.type === 'select')
        history.replaceState(undefined, '', addressOf({ ...now, row: message.id }));
      if (message.type === 'inspect') {
        const next = changedState(now, message.change);
        const method = placeOf(next) === placeOf(now) ? 'replaceState' : 'pushState';
        history[method](undefined, '', addressOf(next));
      }
      if (message.type === 'inspect' || message.type === 'ready') void showAddress();
    },
  };
}

function stateInAddress(): InspectorState {
  try {
    return readState(JSON.parse(decodeURIComponent(location.hash.slice(1))));
  } catch {
    return readState(undefined);
  }
}
