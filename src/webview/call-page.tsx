import type { JSX } from 'preact';
import type { CallDetail } from '../history/detail';
import { PART_NAMES } from '../history/wording';
import { Code, Plain } from './code';
import { FindingsView } from './findings-view';
import { post } from './host';
import { CommandButton, Icon, Section, Status } from './parts';
import type { Part } from './protocol';

export function CallPage({ call }: { call: CallDetail }): JSX.Element {
  const { id, findings } = call;
  const copy = (part: Part): JSX.Element => (
    <button
      title={`Copy ${PART_NAMES[part]}`}
      aria-label={`Copy ${PART_NAMES[part]}`}
      onClick={() => post({ type: 'copy', part, id })}
    >
      <Icon name="copy" />
    </button>
  );
  return (
    <>
      <header>
        <h1>{call.tool}</h1>
        <Status tone={call.tone}>{call.status}</Status>
      </header>
      <p class="verdict">{call.sentence}</p>
      <p class="quiet" title={call.workspace}>
        {[call.model, call.source, new Date(call.time).toLocaleString()]
          .filter(Boolean)
          .join(' · ')}
      </p>
      {call.notes.map((note) => (
        <p class="note">
          <Icon name="info" /> {note}
        </p>
      ))}
      {call.story.length > 0 && <Story call={call} />}
      <FindingsView findings={findings} wasSent={call.wasTold} actionsFor={copy}>
        {call.result !== undefined && (
          <Section
            title="Result"
            actions={copy('result')}
            closed={call.tone !== 'rejected' && call.tone !== 'failed'}
          >
            <Plain label="Result of the tool" text={call.result} />
          </Section>
        )}
        {call.input && (
          <>
            <Section title="Raw arguments" actions={copy('raw')} closed>
              <Code label="Raw text" pieces={call.raw} />
            </Section>
            <Section title="Repaired arguments" actions={copy('input')} closed>
              <Code label="Repaired input" pieces={call.input} />
            </Section>
          </>
        )}
      </FindingsView>
      <div class="toolbar" role="group" aria-label="Actions">
        <CommandButton id={id} command="replay" icon="debug-restart">
          Replay…
        </CommandButton>
        <CommandButton id={id} command="replayAll" icon="run-all">
          Replay All…
        </CommandButton>
        {call.input && (
          <CommandButton id={id} command="openDiff" icon="diff">
            Open Diff
          </CommandButton>
        )}
        <CommandButton id={id} command="copyTestCase" icon="beaker">
          Copy as Test Case
        </CommandButton>
        <CommandButton id={id} command="copyBugReport" icon="bug">
          Bug Report…
        </CommandButton>
      </div>
    </>
  );
}

function Story({ call }: { call: CallDetail }): JSX.Element {
  return (
    <nav aria-label="Attempts" class="story">
      {call.story.map(({ id, retry, tone, status }) => (
        <button
          aria-current={id === call.id}
          onClick={() => post({ type: 'command', command: 'showCall', id })}
        >
          {retry === 0 ? 'First try' : `Retry ${retry}`}: <Status tone={tone}>{status}</Status>
        </button>
      ))}
    </nav>
  );
}
