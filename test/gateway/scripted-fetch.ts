import { requestOn, responseOf } from '../support/upstream.mjs';
import { CLIENTS, TOOLS } from './clients';

export const BASE = 'http://127.0.0.1:1/v1';

/** The server gives the replies in turn, the last for good. */
export function serverOf(wire, replies) {
  const bodies = [];
  async function fetch(_url, { body }) {
    const reply = replies[bodies.push(body) - 1] ?? replies.at(-1);
    return typeof reply === 'function' ? reply() : responseOf(wire, reply, JSON.parse(body).stream);
  }
  return { fetch, bodies };
}

export const read = (wire, fetch, fields) =>
  CLIENTS[wire](
    { baseURL: BASE, apiKey: 'k', maxRetries: 0, fetch },
    requestOn(wire, TOOLS, fields),
  );
