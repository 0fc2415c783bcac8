import type { ToHost } from './protocol';

declare function acquireVsCodeApi(): { postMessage(message: ToHost): void };

const host = acquireVsCodeApi();

export function post(message: ToHost): void {
  host.postMessage(message);
}
