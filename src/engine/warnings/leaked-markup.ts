import { countOf, shorten } from '../../util/text';
import { holdsOldText } from '../policy';
import { declares } from '../schema/shape';
import type { StringCheck, StringSite } from './warning';

const CALL_TAG =
  /^(?:[\w-]+:|｜DSML｜)?(?:parameter|arg_value|invoke|function|function_calls|tool_call)$/;
const TOKEN_AT_EDGE =
  /^<\|"\|>|(?<![\s"'`])\n?(<\|"\|>|<[|｜](?:tool|call|im_end|end|eo)[\w▁]{0,30}[|｜]>)$/;
/** Matches a final closing tag, unless it is indented XML or mentioned after a space or a quote. */
const LAST_TAG = /(?<![ \t"'`])<\/([^\s<>]{1,40})>$/;
const NEXT_FIELD =
  /(?<![ \t"'`])<\/([^\s<>]{1,40})>\s{0,20}<(?:[^\s<>]{0,10}parameter(?: name="|=)|arg_key>)([\w-]+)/g;

/** A server's parser that misses the end of a value leaves the call's own markup in it. */
export const leakedMarkup: StringCheck = {
  kind: 'leaked-markup',
  find(site) {
    const { text, path, owner } = site;
    if (!text.includes('<')) return undefined;
    const swallowed = swallowedFields(text, path.field).find(
      (name) => declares(owner.shapes, name) && !Object.hasOwn(owner.object, name),
    );
    if (swallowed) return `runs on past its end, and has swallowed the field "${swallowed}".`;
    const end = text.trimEnd().slice(-80);
    const token = text.startsWith('<|"|>') ? '<|"|>' : TOKEN_AT_EDGE.exec(end)?.[1];
    const markup = token ?? unopenedTag(end, site);
    if (!markup || isAbout(markup, site)) return undefined;
    return `holds ${shorten(markup, 50)}, which looks like the markup of a tool call.`;
  },
};

/** The fields whose markup follows the end of `field`'s own value. */
export function swallowedFields(text: string, field: string): string[] {
  const names: string[] = [];
  // The value's own closing tag may be missing too.
  const [, unclosed] = /\n<parameter(?: name="|=)([\w-]+)/.exec(text) ?? [];
  if (
    unclosed &&
    !/<\/parameter>[^]*<parameter|<(?:function|invoke)\b/.test(text.slice(0, 2000)) &&
    !text.includes(`</${field}>`)
  )
    return [unclosed];
  for (const { 1: tag = '', 2: name = '', index } of text.matchAll(NEXT_FIELD)) {
    // After the first match, later tags were opened by the leaked markup itself.
    const isOwnEnd =
      names.length > 0 ||
      ((tag === field || CALL_TAG.test(tag)) && text.lastIndexOf(`<${tag}`, index) < 0);
    if (!isOwnEnd || names.push(name) === 20) break;
  }
  return names;
}

/** Whether the call searches for the markup, or edits a file that contains it. */
function isAbout(markup: string, { text, owner }: StringSite): boolean {
  const endsInIt = (value: unknown): boolean =>
    typeof value === 'string' && value.trimEnd().endsWith(markup);
  const entries = Object.entries(owner.object).filter(([, value]) => endsInIt(value));
  return text === markup || (entries.length === 2 && entries.some(([key]) => holdsOldText(key)));
}

function unopenedTag(end: string, { text, path }: StringSite): string | undefined {
  const [whole, tag = ''] = LAST_TAG.exec(end) ?? [];
  if (!whole || !(tag === path.field || CALL_TAG.test(tag))) return undefined;
  return countOf(text, `</${tag}>`) > countOf(text, `<${tag}`) ? whole : undefined;
}
