import type { Host, Page, ToHost } from './protocol';
import { reportHost } from './report-host';

declare function acquireVsCodeApi(): Host;

let show: (page: Page) => void = () => {};

const report = document.querySelector('script#report')?.textContent;
const host = report ? reportHost(report, (page) => show(page)) : acquireVsCodeApi();

export function onPage(listener: (page: Page) => void): void {
  show = listener;
  // A report has no editor, and must ignore messages from whatever embeds it.
  if (!report) window.addEventListener('message', ({ data }: MessageEvent<Page>) => listener(data));
}

export function keepForReload(state: object): void {
  host.setState(state);
}

export function post(message: ToHost): void {
  host.postMessage(message);
}
