import type { WireError } from '../wire/relay';
import type { HttpReply } from '../upstream/http-reply';

/**
 * Every agent stops after this one. The message has no digit or field name, since some look in it for
 * a status to retry on.
 */
export const GAVE_UP: WireError = {
  type: 'invalid_request_error',
  code: 'invalid_prompt',
  message: "Toolmend ended the turn, because the model's tool call could not be run.",
};

export function serverFault(message: string): WireError {
  return { type: 'api_error', code: 'server_error', message: `Toolmend: ${message}` };
}

/** One body that the clients of all three wires read as an error of their own. */
export function errorReply(status: number, message: string, code = 'toolmend_gateway'): HttpReply {
  const type =
    { 403: 'permission_error', 413: 'request_too_large', 502: 'api_error' }[status] ??
    'invalid_request_error';
  return {
    status,
    headers: {
      'content-type': 'application/json',
      // A client that would ride out a fault of the connection must do so here too.
      ...(status < 500 && { 'x-should-retry': 'false' }),
    },
    body: [Buffer.from(JSON.stringify({ type: 'error', error: { type, code, message } }))],
  };
}
