import type { Attributes } from '@opentelemetry/api';
import { problemIdOf } from '../diagnose/problem-id';
import { isLegalName } from '../guard/legal-name';
import { resultWordOf } from '../inspect/results';
import { inputOf, isLogged, knownTime, type CallRecord } from '../model/call';
import { isFailure, kindOf, reasonOf } from '../model/reason';
import { isLikely } from '../model/result';
import { isRandomId } from '../model/same-call';
import { summaryOf } from '../model/summary';
import { maskText } from '../redact/mask-text';
import { maskSecrets } from '../redact/secrets';
import { isHash, sha256Of } from '../util/hash';
import { shorten } from '../util/text';

const MAX_CONTENT_LENGTH = 8000;
const MAX_NAME_LENGTH = 200;

export interface CallSpan {
  readonly name: string;
  /** This is used only if the client has sent no `traceparent`. */
  readonly traceId: string;
  readonly spanId: string;
  /** In milliseconds since 1970. */
  readonly start: number;
  readonly end: number;
  readonly attributes: Attributes;
  /** Set if the call failed. */
  readonly error: { readonly message: string | undefined } | undefined;
}

/** Describes a call under the GenAI conventions. Arguments and results are included only with `hasContent`. */
export function spanOf(record: CallRecord, hasContent: boolean): CallSpan {
  const call = summaryOf(record);
  const reason = reasonOf(call);
  const failure = isFailure(reason) && !isLikely(call) ? reason : undefined;
  // A name that no tool has may be a whole command.
  const tool = isLegalName(record.tool.replace(/[./:]/g, '_')) ? maskText(record.tool) : 'unknown';
  const names = {
    'gen_ai.tool.call.id': record.callId,
    'gen_ai.agent.name': record.agent,
    'gen_ai.request.model': record.model,
    // The conventions rule out an id that is only made from the request.
    'gen_ai.conversation.id': isHash(record.chat ?? '') ? undefined : record.chat,
    // Many back ends group traces by this.
    'session.id': record.chat,
    'toolmend.endpoint': record.endpoint,
  };
  const content = hasContent ? contentOf(record, failure !== undefined) : {};
  const attributes: Attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': tool,
    ...Object.fromEntries(
      Object.entries(names).map(([key, it]) => [
        key,
        it ? shorten(it, MAX_NAME_LENGTH) : undefined,
      ]),
    ),
    'error.type': failure,
    'toolmend.likely_cause': isLikely(call) ? reason : undefined,
    'toolmend.kind': failure && kindOf(failure),
    'toolmend.problem': problemIdOf(call),
    'toolmend.result': resultWordOf(call),
    'toolmend.hidden': record.hidden,
    'toolmend.outcome': record.outcome,
    'toolmend.repairs': record.outcome === 'repaired' ? [...call.kinds] : undefined,
    'toolmend.warnings': call.warnings && [...call.warnings],
    'toolmend.watched': record.watched,
    'toolmend.retry': record.retry || undefined,
    'toolmend.source': record.source,
    ...content,
  };
  const start = knownTime(call.time) ?? Date.now();
  const ended =
    record.duration === undefined ? Date.parse(record.ended ?? '') : start + record.duration;
  const id = sha256Of(JSON.stringify(identityOf(record)));
  return {
    name: `execute_tool ${tool}`,
    traceId: id.slice(0, 32),
    spanId: id.slice(32, 48),
    start,
    end: ended > start ? ended : start,
    attributes,
    error: failure && { message: content['toolmend.error_line'] },
  };
}

/** Identifies a call across exports. A random call id also identifies it across sources. */
function identityOf(record: CallRecord): unknown[] {
  const { id, callId, chat, time, tool, raw, log, fate } = record;
  if (isRandomId(callId) && fate !== 'withheld') return [callId];
  return isLogged(record) ? [chat, callId, time, tool, raw, log?.line] : [id];
}

function contentOf(whole: CallRecord, hasFailed: boolean): Record<string, string | undefined> {
  const { record } = maskSecrets({ record: whole, schema: undefined });
  const input = inputOf(record);
  const cut = (text: string | undefined): string | undefined =>
    text && shorten(text, MAX_CONTENT_LENGTH);
  return {
    'gen_ai.tool.call.arguments': cut(input === undefined ? record.raw : JSON.stringify(input)),
    // The conventions define a result only for a call that worked.
    [hasFailed ? 'toolmend.error_text' : 'gen_ai.tool.call.result']: cut(record.result),
    'toolmend.error_line': record.errorLine,
  };
}
