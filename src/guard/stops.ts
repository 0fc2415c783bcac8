import { quoteComplaint } from '../util/text';
import type { ReplyEnd, Stop } from '../model/reply';

/** Messages that tell the user why a reply ended early and what to do. */
const EXPLANATIONS: Record<Exclude<Stop, 'unstated'>, string> = {
  length:
    "The reply was cut off at the model's output limit. Ask it to go on, or raise that limit (on the server, or with max_tokens in an endpoint's body).",
  context:
    "The reply was cut off, because the model's context is full. Start a new chat, or give the model more context.",
  refusal:
    'The model refused, and its reply was cut off there. Reword the request, or try another model.',
  filter:
    "The reply was cut off by the server's content filter. Reword the request, or try another model.",
  error:
    "The reply was cut off, because the server failed while it answered. Try again, or look at the server's log.",
  unfinished:
    "The reply was cut off: the server stopped sending before it had finished. Try again, or look at the server's log.",
  abandoned:
    "The server stopped sending without saying that it had finished, so more calls may have been on their way. Try again, or look at the server's log.",
  dropped:
    "The connection dropped while the model was sending a tool call. Try again, or look at the server's log and any proxy in between.",
  damaged:
    "Part of the server's reply could not be read while the model was sending a tool call. Try again, or look at the server's log and any proxy in between.",
};

/** Explains why a reply was cut off. Returns undefined if it ended normally, as far as is known. */
export function explainStop({ cutOff, stop = 'length' }: ReplyEnd): string | undefined {
  return cutOff && stop !== 'unstated' ? EXPLANATIONS[stop] : undefined;
}

/**
 * Whether the server or the model refused. Nothing in such a reply may run, and it is not retried.
 */
export function isBlocked({ stop }: ReplyEnd): boolean {
  return stop === 'refusal' || stop === 'filter';
}

/** Whether a call went missing, so the calls that arrived may be incomplete. */
export function hasLostCall({ isCallLost, stop, calls }: ReplyEnd): boolean {
  return isCallLost === true || (stop === 'error' && calls.length > 0);
}

/** Whether calls were lost in transit, rather than through anything that the model wrote. */
export function isInterrupted({ stop, isCallLost }: ReplyEnd): boolean {
  return isCutOnItsWay(stop) || (!isCallLost && stop !== undefined);
}

export function isCutOnItsWay(stop: Stop | undefined): boolean {
  return stop === 'abandoned' || stop === 'dropped' || stop === 'damaged';
}

export function explainLoss(end: ReplyEnd): string {
  const { stop, complaint } = end;
  if (stop === 'unfinished' && isInterrupted(end)) return EXPLANATIONS.abandoned;
  const explanation = isInterrupted(end) && explainStop(end);
  if (explanation) return explanation;
  const cause = complaint
    ? "The server could not read its own model's tool call."
    : "The server's reply ended without the tool call, as happens when a server cannot parse one.";
  return `${cause} Try another model, or update the server.${quoteComplaint(complaint)}`;
}
