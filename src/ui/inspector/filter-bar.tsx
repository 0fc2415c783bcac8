import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { describeFilter, nameOf, type Filter } from '../../inspect/filter';
import type { Choices } from '../../inspect/inspector/view';
import { Icon } from '../parts';
import { dateText, timeText } from './format';
import { useNavigation } from './navigation';

const HOUR = 3_600_000;
const SPANS = [
  [24, 'Last 24 hours'],
  [7 * 24, 'Last 7 days'],
  [30 * 24, 'Last 30 days'],
] as const;
const TYPING_MS = 200;

const CHOSEN = ['project', 'chat', 'agent', 'model', 'tool', 'reason'] as const;
/** The rest of a filter is shown as a chip. */
const WITH_CONTROL = new Set<string>([...CHOSEN, 'from', 'to', 'text']);

type Chosen = (typeof CHOSEN)[number];
type Options = readonly (readonly [value: string, name: string])[];

export function FilterBar({ choices, now }: { choices: Choices; now: number }): JSX.Element {
  const { state, go } = useNavigation();
  const { filter } = state;
  const set = (change: Filter): void => go({ filter: change, call: undefined });
  const choose = (key: Chosen, label: string, options: Options): JSX.Element => (
    <Select
      label={label}
      value={filter[key]}
      options={options}
      onChange={(value) => set({ [key]: value })}
    />
  );
  const named = (part: 'model' | 'tool' | 'reason', names: readonly string[]): Options =>
    names.map((it) => [it, nameOf(part, it)]);
  const { from, to, text } = filter;
  const others: Filter = Object.fromEntries(
    Object.entries(filter).filter(([key]) => !WITH_CONTROL.has(key)),
  );
  const custom: Options = from === undefined ? [] : [['set', spanText(from, to)]];
  const isSet = Object.values(filter).some((it) => it !== undefined && it !== '');
  return (
    <div class="filters" role="search">
      <Search text={text ?? ''} onChange={(typed) => set({ text: typed || undefined })} />
      {choose(
        'project',
        'Project',
        choices.projects.map(({ id, name }) => [id, name]),
      )}
      {choose(
        'chat',
        'Chat',
        choices.chats.map((it) => [it.id, `${timeText(it.time)} · ${it.name}`]),
      )}
      {choose(
        'agent',
        'Agent',
        choices.agents.map((it) => [it, it]),
      )}
      {choose('model', 'Model', named('model', choices.models))}
      {choose('tool', 'Tool', named('tool', choices.tools))}
      {choose('reason', 'Cause', named('reason', choices.reasons))}
      <Select
        label="Date"
        value={custom[0]?.[0]}
        options={[...custom, ...SPANS.map(([hours, name]) => [String(hours), name] as const)]}
        onChange={(hours) =>
          hours !== 'set' &&
          set({ from: hours === undefined ? undefined : now - Number(hours) * HOUR, to: undefined })
        }
      />
      {describeFilter(others) && (
        <button
          class="chip"
          title="Remove from the filter"
          onClick={() =>
            set(Object.fromEntries(Object.keys(others).map((key) => [key, undefined])))
          }
        >
          {describeFilter(others)} <Icon name="close" />
        </button>
      )}
      {isSet && (
        <button class="link" onClick={() => go({ filter: undefined })}>
          Clear filter
        </button>
      )}
    </div>
  );
}

function spanText(from: number, to: number | undefined): string {
  if (to === undefined) return `Since ${timeText(from)}`;
  if (to - from <= HOUR) return `The hour from ${timeText(from)}`;
  return [...new Set([dateText(from), dateText(to - 1)])].join(' to ');
}

function Select({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: string | undefined;
  options: Options;
  onChange(this: void, value: string | undefined): void;
}): JSX.Element {
  const all: Options =
    value === undefined || options.some(([it]) => it === value)
      ? options
      : [[value, value], ...options];
  return (
    <select
      aria-label={label}
      class={value === undefined ? undefined : 'set'}
      value={all.findIndex(([it]) => it === value)}
      onChange={({ currentTarget }) => onChange(all[Number(currentTarget.value)]?.[0])}
    >
      <option value={-1}>{value === undefined ? label : `Any ${label.toLowerCase()}`}</option>
      {all.map(([, name], at) => (
        <option value={at}>{name.slice(0, 80)}</option>
      ))}
    </select>
  );
}

/** A search box that keeps what is being typed while earlier results are still on their way. */
function Search({
  text,
  onChange,
}: {
  text: string;
  onChange(this: void, text: string): void;
}): JSX.Element {
  const [typed, setTyped] = useState(text);
  const [input, latest] = [useRef<HTMLInputElement>(null), useRef(onChange)];
  latest.current = onChange;
  useEffect(() => {
    if (document.activeElement !== input.current) setTyped(text);
  }, [text]);
  useEffect(() => {
    const timer = setTimeout(() => typed !== text && latest.current(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      ref={input}
      type="search"
      aria-label="Search"
      placeholder="Search commands, paths and errors"
      value={typed}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
    />
  );
}
