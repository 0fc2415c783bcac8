import type { ServerResponse } from 'node:http';
import type { WireError } from '../wire/relay';
import { readText, type HttpReply } from '../upstream/http-reply';

/**
 * An error that no agent retries. Its message has no digits or field names, since some agents
 * search it for a status to retry on.
 */
export const GAVE_UP: WireError = {
  type: 'invalid_request_error',
  code: 'invalid_prompt',
  message: "Toolmend ended the turn, because the model's tool call could not be run.",
};

export function serverFault(message: string): WireError {
  return { type: 'api_error', code: 'server_error', message: `Toolmend: ${message}` };
}

/** Builds an error reply that clients of all three wire formats recognize. */
export function errorReply(status: number, message: string, code = 'toolmend_gateway'): HttpReply {
  const type =
    { 403: 'permission_error', 413: 'request_too_large', 502: 'api_error' }[status] ??
    'invalid_request_error';
  return {
    status,
    headers: {
      'content-type': 'application/json',
      // Server errors stay retryable, so that a client still recovers from connection faults.
      ...(status < 500 && { 'x-should-retry': 'false' }),
    },
    body: [Buffer.from(JSON.stringify({ type: 'error', error: { type, code, message } }))],
  };
}

export async function writeReply(outgoing: ServerResponse, reply: HttpReply): Promise<void> {
  outgoing.writeHead(reply.status, reply.headers).end(await readText(reply));
}
