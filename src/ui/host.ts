import type { ToHost } from './protocol';

declare function acquireVsCodeApi(): {
  postMessage(message: ToHost): void;
  setState(state: object): void;
};

const host = acquireVsCodeApi();

export function keepForReload(state: object): void {
  host.setState(state);
}

export function post(message: ToHost): void {
  host.postMessage(message);
}
