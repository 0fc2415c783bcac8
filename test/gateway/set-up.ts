import { onTestFinished } from 'vitest';
import { startGateway } from '../../src/gateway/server';
import { readSettings } from '../../src/session/settings';
import { requestOn, startUpstream } from '../support/upstream.mjs';
import { TOOLS } from './clients';

export const EVENTS = { 'content-type': 'text/event-stream' };

/** A gateway in front of a scripted server, and all that it records and reports. */
export async function setUp(replies = [], { urlsOf = ({ url }) => ({ url }), ...options } = {}) {
  const upstream = await startUpstream(...replies);
  const [records, errors] = [[], []];
  const sink = {
    add: ({ record }) => records.push({ ...record }),
    addResult: (id, result) =>
      Object.assign(
        records.find((it) => it.id === id),
        result,
      ),
  };
  const host = {
    sink,
    settings: () => readSettings(() => {}),
    workspace() {},
    onError: (it) => errors.push(it),
  };
  const gateway = await startGateway({ upstream: urlsOf(upstream), port: 0, host, ...options });
  onTestFinished(() => [gateway, upstream].forEach((it) => it.close()));
  const post = ({
    path = '/v1/chat/completions',
    body = requestOn('chat', TOOLS, { stream: true }),
    ...init
  } = {}) => fetch(gateway.url + path, { method: 'POST', body: JSON.stringify(body), ...init });
  return { upstream, gateway, host, records, errors, post };
}
