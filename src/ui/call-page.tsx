import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { CallDetail } from '../inspect/detail';
import type { NextView } from '../inspect/next';
import { PART_NAMES } from '../inspect/wording';
import { ArgumentList } from './argument-list';
import { Code, Inline, Plain } from './code';
import { FailedEditSection } from './failed-edit';
import { FixDiff } from './fix-diff';
import { post } from './host';
import { CallLink, CommandButton, Icon, Section, ShowCall, StatusLabel } from './parts';
import type { Part } from './protocol';
import { VerdictSections, Warnings } from './verdict-sections';

/** The reasons whose error text is Toolmend's message to the model. */
const TOLD_REASONS = new Set<CallDetail['reason']>(['repeated', 'suspect', 'maybe-quoted']);

export function CallPage({ call }: { call: CallDetail }): JSX.Element {
  const { id, verdict } = call;
  const copy = (part: Part): JSX.Element =>
    call.isReadOnly ? (
      <></>
    ) : (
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
        <h1>{call.tool || '(no name)'}</h1>
        <StatusLabel status={call.status}>{call.statusText}</StatusLabel>
      </header>
      {call.target && (
        <p>
          <Inline text={call.target} />
        </p>
      )}
      <p class="verdict">{call.sentence}</p>
      {call.errorLine && (
        <p class="error-line">
          <Inline text={call.errorLine} />
        </p>
      )}
      {call.error && TOLD_REASONS.has(call.reason) && call.wasTold && (
        <p class="caption">The model was told</p>
      )}
      {call.error && (
        <div class="error">
          <Code label="Error text" pieces={call.error} />
          {call.reason !== 'refused' && <div class="section-actions">{copy('result')}</div>}
        </div>
      )}
      {call.advice && (
        <p class="advice">
          <Icon name="lightbulb" /> {call.advice}
        </p>
      )}
      {call.reason !== 'suspect' && <Warnings warnings={verdict.warnings} />}
      {call.chain.length > 0 && <Attempts call={call} />}
      {call.edits.map((edit) => (
        <FailedEditSection edit={edit} />
      ))}
      {call.hint && (
        <Section title="Hint for the model">
          <Plain label="Hint" text={call.hint} />
        </Section>
      )}
      {call.next && <WhatNext {...call.next} />}
      {call.arguments && <ArgumentList {...call.arguments} />}
      {call.notes.map((note) => (
        <p class="note">
          <Icon name="info" /> {note}
        </p>
      ))}
      <VerdictSections
        verdict={verdict}
        wasSent={call.wasTold}
        isRawFolded={call.arguments !== undefined}
        actionsFor={copy}
      >
        {call.result && (
          <Section title="Result" actions={copy('result')} closed>
            <Code label="Result of the tool" pieces={call.result} />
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
      </VerdictSections>
      <Origin call={call} />
      <div class="toolbar" role="group" aria-label="Actions" hidden={call.isReadOnly === true}>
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

function Origin({ call: { facts, time } }: { call: CallDetail }): JSX.Element {
  const all = time ? [...facts, ['Time', new Date(time).toLocaleString()]] : facts;
  return (
    <Section title="Origin">
      <dl class="facts">
        {all.map(([name, value]) => (
          <>
            <dt class="quiet">{name}</dt>
            <dd>{value}</dd>
          </>
        ))}
      </dl>
    </Section>
  );
}

function Attempts({ call }: { call: CallDetail }): JSX.Element {
  const showCall = useContext(ShowCall);
  return (
    <nav aria-label="Attempts" class="chain">
      {call.chain.map(({ id, retry, status, statusText }) => (
        <button aria-current={id === call.id} onClick={() => showCall(id)}>
          {retry === 0 ? 'First try' : `Retry ${retry}`}:{' '}
          <StatusLabel status={status}>{statusText}</StatusLabel>
        </button>
      ))}
    </nav>
  );
}

function WhatNext({ sentence, by, fix }: NextView): JSX.Element {
  return (
    <Section title="What happened next">
      <p>
        {sentence} {by && <CallLink id={by}>Show that call</CallLink>}
      </p>
      {fix && <FixDiff {...fix} />}
    </Section>
  );
}
