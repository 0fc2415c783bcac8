import type { JSX } from 'preact';
import { plural } from '../util/text';
import { Section, StatusLabel } from './parts';
import type { LintReport, LintRow } from './protocol';

const TITLES = {
  copilot: 'Fails every Copilot request',
  error: 'Other errors',
  warning: 'Warnings, for other providers',
} as const;

export function LintPage({ lint: { toolCount, rows } }: { lint: LintReport }): JSX.Element {
  const inGroup = (group: string): LintRow[] => rows.filter((it) => it.group === group);
  const blocking = inGroup('copilot');
  const names = [...new Set(blocking.map(({ tool, owner }) => `${tool}, of ${owner}`))];
  return (
    <>
      <h1>Installed tools</h1>
      <p class="headline" role="status">
        {names.length > 0 ? (
          <StatusLabel status="refused">
            {names.length === 1 ? `The tool ${names[0]}, fails` : `${names.length} tools fail`}{' '}
            every Copilot request that offers {names.length === 1 ? 'it' : 'one of them'}.
          </StatusLabel>
        ) : (
          <StatusLabel status="ran">
            No tool has a fault that is known to fail a Copilot request.
          </StatusLabel>
        )}
      </p>
      <p class="quiet">
        {plural(toolCount, 'tool')} checked. An MCP server's tools are known once it has been
        started.
        {names.length > 0 &&
          ' Until a failing tool is fixed, turn it off under Configure Tools in the chat.'}
      </p>
      {Object.entries(TITLES).map(
        ([group, title]) =>
          inGroup(group).length > 0 && (
            <Section title={`${title} (${inGroup(group).length})`} closed={group === 'warning'}>
              <ul class="findings">{inGroup(group).map(Finding)}</ul>
            </Section>
          ),
      )}
    </>
  );
}

function Finding({ owner, tool, path, message, effects, fix }: LintRow): JSX.Element {
  return (
    <li>
      <div>
        <b>{tool}</b> <span class="quiet">of {owner}</span>
      </div>
      <div>
        {path && <code>{path}</code>} {message} {effects}
      </div>
      <div class="quiet">Fix: {fix}</div>
    </li>
  );
}
