import type { JSX } from 'preact';
import type { Piece } from '../inspect/pieces';

/** Controls, format characters and odd spaces. Line breaks and tabs count only inside a change. */
const INVISIBLE = /([^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}\p{Cs}]|[^\P{Zs} ])/u;
const INVISIBLE_IN_CHANGE = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]|[^\P{Zs} ]|^ | $)/u;
/**
 * When comparing texts that should have been equal, every space in a difference is made visible.
 */
const INVISIBLE_IN_DIFFERENCE = /([\p{Cc}\p{Cf}\p{Z}\p{Cs}])/u;
const GLYPHS: Record<string, string | undefined> = { '\n': '↵', '\t': '→', ' ': '·' };
/** Many fonts lack the symbol for a carriage return. */
const NAMES: Record<string, string | undefined> = { '\r': 'CR' };

function Text({ text, invisible }: { text: string; invisible: RegExp }): JSX.Element {
  return (
    <>
      {text.split(invisible).map((part, index) => {
        if (index % 2 === 0) return part;
        const code = `U+${(part.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
        return (
          <span class={GLYPHS[part] ? 'glyph' : 'glyph named'} title={code}>
            {GLYPHS[part] ?? NAMES[part] ?? code}
          </span>
        );
      })}
    </>
  );
}

function Difference({ text }: { text: string }): JSX.Element {
  const invisible = text.trim() === '' ? INVISIBLE_IN_DIFFERENCE : INVISIBLE_IN_CHANGE;
  return (
    <>
      {text.split(/(?<=\n)/).map((line) => (
        <>
          <Text text={line} invisible={invisible} />
          {line.endsWith('\n') && '\n'}
        </>
      ))}
    </>
  );
}

/** One line of untrusted text. */
export function Inline({ text }: { text: string }): JSX.Element {
  return (
    <span class="inline">
      <Text text={text} invisible={INVISIBLE} />
    </span>
  );
}

interface CodeProps {
  label: string;
  pieces: readonly Piece[];
  /** The tooltip of each repair or problem, by its index. */
  reasons?: readonly string[];
  /** The index of the repair or problem to highlight. */
  active?: number | undefined;
  /** Shown in a mark that has no text of its own. */
  lacking?: string;
}

/** Untrusted text, with its changes or failing places numbered as in the list beside it. */
export function Code({
  label,
  pieces,
  reasons = [],
  active,
  lacking = 'missing',
}: CodeProps): JSX.Element {
  const numbered = new Set<number>();
  return (
    <pre tabIndex={0} role="group" aria-label={label}>
      {pieces.map(({ text, change, repair, problem, skipped, isMatch }, position) => {
        if (skipped) return <span class="skipped">… {skipped.toLocaleString()} characters …</span>;
        const index = repair ?? problem;
        const Tag = change === 'added' ? 'ins' : change === 'removed' ? 'del' : 'mark';
        if (index === undefined) {
          if (change)
            return (
              <Tag>
                <Difference text={text} />
              </Tag>
            );
          const plain = <Text text={text} invisible={INVISIBLE} />;
          return isMatch ? <mark class="match">{plain}</mark> : plain;
        }
        const next = pieces[position + 1];
        const continues = next?.repair === index;
        const isNumbered = !continues && !numbered.has(index);
        if (isNumbered) numbered.add(index);
        // A repaired line break still ends a line, which keeps file contents readable.
        const endsLine = change === 'added' && text === '\\n';
        return (
          <>
            <Tag class={index === active ? 'active' : undefined} title={reasons[index]}>
              {text === '' ? (
                <i>{lacking}</i>
              ) : (
                <Text
                  text={text}
                  invisible={change || text.length < 3 ? INVISIBLE_IN_CHANGE : INVISIBLE}
                />
              )}
            </Tag>
            {isNumbered && <sup class="number">{index + 1}</sup>}
            {endsLine && '\n'}
          </>
        );
      })}
    </pre>
  );
}

export function Plain({ label, text }: { label: string; text: string }): JSX.Element {
  return <Code label={label} pieces={[{ text }]} />;
}
