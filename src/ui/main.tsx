import '@vscode/codicons/dist/codicon.css';
import { render, type JSX } from 'preact';
import { CallPage } from './call-page';
import { DoctorPage } from './doctor-page';
import { keepForReload, onPage, post } from './host';
import { LintPage } from './lint-page';
import type { Page } from './protocol';
import { ReplayPage } from './replay-page';
import { Inspector } from './inspector/inspector';
import './styles.css';
import './call-page.css';
import { TablePage } from './table-page';
import './tables.css';
import './inspector/inspector.css';
import './report.css';

function contentOf(page: Page): JSX.Element {
  switch (page.type) {
    case 'empty':
      return <p class="quiet">{page.message}</p>;
    case 'call':
      return <CallPage key={page.call.id} call={page.call} />;
    case 'replay':
      return <ReplayPage replay={page.replay} />;
    case 'table':
      return <TablePage table={page.table} />;
    case 'doctor':
      return <DoctorPage report={page.report} />;
    case 'lint':
      return <LintPage lint={page.lint} />;
    case 'inspector':
      return <Inspector {...page} />;
  }
}

function subjectOf(page: Page): string {
  if (page.type === 'call') return page.call.id;
  return page.type === 'replay' ? `replay ${page.replay.id}` : page.type;
}

let shown: string | undefined;

onPage((page) => {
  render(<main class={page.type}>{contentOf(page)}</main>, document.body);
  if (page.state) keepForReload(page.state);
  // An update of the same call keeps the reader's place.
  const subject = subjectOf(page);
  if (subject !== shown) window.scrollTo(0, 0);
  shown = subject;
});
post({ type: 'ready' });
