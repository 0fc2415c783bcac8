import type { JSX } from 'preact';
import type { CallDetail } from '../history/detail';
import { Code, Plain } from './code';
import { FindingsView } from './findings-view';
import { post } from './host';
import { Icon, Section, Status } from './parts';

export function CallPage({ call }: { call: CallDetail }): JSX.Element {
  const { findings } = call;
  return (
    <>
      <header>
        <h1>{call.tool}</h1>
        <Status tone={call.tone}>{call.status}</Status>
      </header>
      <p class="verdict">{call.sentence}</p>
      <p class="quiet">
        {call.model} · {call.source} · {new Date(call.time).toLocaleString()}
      </p>
      {call.notes.map((note) => (
        <p class="note">
          <Icon name="info" /> {note}
        </p>
      ))}
      {call.story.length > 0 && <Story call={call} />}
      <FindingsView findings={findings} wasSent={call.wasTold}>
        {call.result !== undefined && (
          <Section title="Result" closed={call.tone !== 'rejected' && call.tone !== 'failed'}>
            <Plain label="Result of the tool" text={call.result} />
          </Section>
        )}
        {call.input && (
          <>
            <Section title="Raw arguments" closed>
              <Code label="Raw text" pieces={call.raw} />
            </Section>
            <Section title="Repaired arguments" closed>
              <Code label="Repaired input" pieces={call.input} />
            </Section>
          </>
        )}
      </FindingsView>
    </>
  );
}

function Story({ call }: { call: CallDetail }): JSX.Element {
  return (
    <nav aria-label="Attempts" class="story">
      {call.story.map(({ id, retry, tone, status }) => (
        <button aria-current={id === call.id} onClick={() => post({ type: 'showCall', id })}>
          {retry === 0 ? 'First try' : `Retry ${retry}`}: <Status tone={tone}>{status}</Status>
        </button>
      ))}
    </nav>
  );
}
