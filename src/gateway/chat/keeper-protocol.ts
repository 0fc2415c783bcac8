import { createHmac } from 'node:crypto';

/** A window sends `GET /toolmend/<intent>?port=…&editor=…&nonce=…`, and keeps the reply open. */
export const ROUTE = /^\/toolmend\/(take|wait|release)\?port=(\d+)&editor=(\d+)&nonce=[\w-]+$/;

/** To serve the requests from now on, to serve them if no other window does, or to end the keeper. */
export type Intent = 'take' | 'wait' | 'release';

export interface KeeperOptions {
  readonly port: number;
  /** The secret that the keeper and its windows share. They send each other only proofs of it. */
  readonly token: string;
  /** The id of the editor's process, which outlives its windows. */
  readonly editor: number;
}

/** Shows that the sender has the token, without giving it away. */
export function proofOf(role: 'window' | 'keeper', route: string, token: string): string {
  return createHmac('sha256', token).update(`${role} ${route}`).digest('hex');
}
