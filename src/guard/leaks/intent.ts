/** `doubtful`: the words around a call do not settle it, so only the model can. */
export type Intent = 'meant' | 'quoted' | 'doubtful';

export interface Surroundings {
  /** The end of the text before the call, back to the last call that was meant. */
  readonly lead: string;
  /** The start of the text after it and any further calls. */
  readonly following: string;
  /** It starts a line of the answer, and not of a thought. */
  readonly standsApart: boolean;
  /** The answer has quoted another call before it. */
  readonly followsQuote?: boolean;
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'iu');

const DOES_NOT = String.raw`(?:\bnot|n['’]t|\bnever) (?:\w+ )?(?:run|sen[dt]|call|execute|use|do|write|try)`;
/** The last words before a call that is only shown. */
const SHOWS = anyOf(
  String.raw`\b(?:for (?:example|instance)|e\.g\.|an example(?: call| of \w+)?)[:,]?$`,
  String.raw`\b(?:format|syntax) (?:is|looks like(?: this)?)[:,]?$`,
  String.raw`\b(?:do not|don['’]t|never) (?:send|run|call|use|write|do)(?: this| that| the following)?(?: call)?:?$`,
);
const INTRODUCES_EXAMPLE =
  /\b(?:here(?: is|['’]s| are)|(?:below|this|following) (?:is|are)|show you|consider)\b.{0,30}\b(?:example|sample|format|syntax)s?\b/i;
/** Words that set the model apart from a call that their sentence runs into. */
const DISTANCES = anyOf(
  String.raw`\b(?:like (?:this|so)|looks? like|as follows|such as|format|syntax|(?:ex|s)amples?|how)\b`,
  String.raw`\b(?:would|could|might|maybe|perhaps|suppose|imagine|avoid|instead of|wrong|bad)\b`,
  DOES_NOT,
  String.raw`\b(?:you|one) (?:can|may|should|must|just|simply|write|send)\b|^to [^,]+, \w+(?: this| the following)?:?$`,
  String.raw`\b(?:wr[io]tes?|sen[dt]s?|said|says|emit(?:s|ted)|produce[sd]|outputs?|shows|contains|was)(?: this| the following)?:?$`,
);
/** The model says what it is about to do, and that is not to explain. */
const OWN_STEP = anyOf(
  String.raw`\b(?:let me|let['’]s|(?:I|we)(?: will|['’]ll| need to| have to)|I(?: am|['’]m) (?:going to|now))\b(?!.{0,20}\b(?:not|never|show|explain|demonstrate|illustrate|quote|describe|give)\b)`,
  String.raw`^(?:and|then|next|also|now|done)\W*$`,
  String.raw`^(?!\S*thing\b|warning)(?:now )?\p{L}{2,}ing(?: (?!(?:is|are|means|works|looks|takes|needs)\b)\S+){0,6}[.:…]$`,
);
/** The start of text that talks about the call before it. */
const COMMENTS = anyOf(
  String.raw`\b(?:would|example|format|syntax|(?:is|that['’]s) (?:how|what))\b`,
  DOES_NOT,
);
const NAMES_PARTS = /\b(?:call|tool|tag|field|key|name|argument|parameter|JSON|copy|paste)s?\b/i;
const ASKS_FIRST = anyOf(
  String.raw`[?？]$|\byour (?:approval|permission|confirmation|go-ahead)\b`,
  String.raw`\b(?:if|once|when|until|after) you (?:confirm|approve|agree|want|like|say)\b`,
);
const SENTENCE_BREAK = /(?<=[.!?])\s+|(?<=[。！？])(?!$)|\n/;
const SENTENCE_END = /[.!?…。！？]$/;

/**
 * Whether the model meant a call in its own markers to run. A model that calls a tool ends its reply
 * there, so a call that text follows needs evidence. The words above are English and cannot be complete:
 * where they find nothing, such a call is in doubt, and never runs.
 */
export function intentOf({ lead, following, standsApart, followsQuote }: Surroundings): Intent {
  const before = lead.replace(/[*_]/g, '').trim();
  if (SHOWS.test(before)) return 'quoted';
  const sentence = before.split(SENTENCE_BREAK).at(-1) ?? '';
  const isOwn = sentence === '' || OWN_STEP.test(sentence);
  if (INTRODUCES_EXAMPLE.test(sentence)) return isOwn ? 'doubtful' : 'quoted';
  const runsIn = sentence !== '' && !SENTENCE_END.test(sentence);
  const isDistanced = runsIn && (followsQuote === true || DISTANCES.test(sentence));
  const asksFirst = ASKS_FIRST.test(sentence);
  if (following === '') return asksFirst || (isDistanced && !isOwn) ? 'doubtful' : 'meant';
  if (!standsApart) return 'quoted';

  const [next = ''] = following.split(SENTENCE_BREAK);
  const isDiscussed = isDistanced || COMMENTS.test(next) || (runsIn && /^[\p{Ll},.]/u.test(next));
  if (isDiscussed) return runsIn && !isOwn ? 'quoted' : 'doubtful';
  if (!isOwn || asksFirst) return 'doubtful';
  // "Let me break it down:" runs into a call just as "Let me read it:" does.
  return OWN_STEP.test(next) || !(runsIn || NAMES_PARTS.test(next)) ? 'meant' : 'doubtful';
}
