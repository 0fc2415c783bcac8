import type { JSX } from 'preact';
import {
  describeRate,
  describeStop,
  describeTrials,
  describeVerdict,
  gradeOf,
  notesOn,
  type ModelReport,
  type Report,
  type Trial,
} from '../doctor/report';
import { post } from './host';
import { Icon, Scroller, Section, StatusLabel } from './parts';

const STATUSES = { wrong: 'refused', 'through-toolmend': 'repaired', 'as-sent': 'ran' } as const;
const GRADES = { pass: 'ran', partial: 'suspect', fail: 'refused', unknown: 'unknown' } as const;
const RATES = [
  ['Without Toolmend', 'withoutToolmend'],
  ['With Toolmend', 'withToolmend'],
] as const;

export function DoctorPage({ report }: { report: Report }): JSX.Element {
  const { endpoint, server, runs, models } = report;
  return (
    <>
      <h1>Endpoint test</h1>
      {models.map((model) => (
        <p class="headline" role="status">
          <StatusLabel status={GRADES[gradeOf(model)]}>
            {describeVerdict(model, report)}
          </StatusLabel>
        </p>
      ))}
      <p class="quiet">
        {endpoint}
        {server && server !== 'hosted' && ` (${server})`}. Both rates are from the same replies
        {runs > 1 && ', each with its 95% interval'}. No tool was run. {describeStop(report)}
      </p>
      <Scroller label="Tasks">
        <table class="trials">
          <thead>
            <tr>
              <th>Task</th>
              {models.map(({ model }) => (
                <th>{model}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {models[0]?.tasks.map(({ title }, at) => (
              <tr>
                <td>{title}</td>
                {models.map(({ tasks }) => (
                  <Outcome trials={tasks[at]?.trials ?? []} />
                ))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            {RATES.map(([name, key]) => (
              <tr>
                <th scope="row">{name}</th>
                {models.map((model) => (
                  <td>{describeRate(model[key])}</td>
                ))}
              </tr>
            ))}
          </tfoot>
        </table>
      </Scroller>
      {models.map((model) => (
        <Notes model={model} />
      ))}
      <div class="toolbar">
        <button onClick={() => post({ type: 'copyReport' })}>
          <Icon name="copy" /> Copy as Markdown
        </button>
      </div>
    </>
  );
}

/** Shows the trials' outcome, and opens the first call of the worst trial when clicked. */
function Outcome({ trials }: { trials: readonly Trial[] }): JSX.Element {
  const [worst] = Object.keys(STATUSES).flatMap((outcome) =>
    trials.filter((it) => it.outcome === outcome),
  );
  const id = worst?.calls[0]?.id;
  const words = describeTrials(trials);
  return (
    <td>
      <StatusLabel status={worst ? STATUSES[worst.outcome] : 'unknown'}>
        {id ? (
          <button class="link" title="Show the call" onClick={() => post({ type: 'openRow', id })}>
            {words}
          </button>
        ) : (
          words
        )}
      </StatusLabel>
    </td>
  );
}

function Notes({ model }: { model: ModelReport }): JSX.Element | null {
  const notes = notesOn(model);
  return notes.length === 0 ? null : (
    <Section title={`What happened with ${model.model}`}>
      <ul class="findings">
        {notes.map(({ cases, diagnosis }) => (
          <li>
            {cases.map(({ tasks, detail }) => (
              <div>
                <b>{tasks}</b>: {detail}
              </div>
            ))}
            {diagnosis && (
              <p class="advice">
                <Icon name="lightbulb" /> Likely cause: {diagnosis.cause}
                {`\nFix: ${diagnosis.fix}`}
              </p>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
