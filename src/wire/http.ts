import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { Endpoint } from './endpoint';
import { connectionError, statusError } from './errors';

const MAX_ERROR_LENGTH = 20_000;

/**
 * Sends a request and gives the text of a successful response as it arrives. Node's own client is
 * used because the editor applies its proxy settings to it, and it has no time limit of its own.
 */
export async function* send(
  endpoint: Endpoint,
  route: string,
  body: object | undefined,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const url = endpoint.url + route;
  const headers = {
    ...(body && { 'content-type': 'application/json' }),
    ...(endpoint.apiKey && { authorization: `Bearer ${endpoint.apiKey}` }),
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = url.startsWith('https:') ? httpsRequest : httpRequest;
    request(url, { method: body ? 'POST' : 'GET', headers, signal }, resolve)
      .on('error', (error) => reject(signal.aborted ? error : connectionError(url, error)))
      .end(body && JSON.stringify(body));
  });
  const text = response.setEncoding('utf8') as AsyncIterable<string>;
  const status = response.statusCode ?? 0;
  if (status >= 300)
    throw statusError(url, status, await readAll(text, MAX_ERROR_LENGTH), endpoint.apiKey);
  try {
    yield* text;
  } catch (error) {
    throw signal.aborted ? error : connectionError(url, error);
  }
}

export async function readAll(chunks: AsyncIterable<string>, maxLength: number): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > maxLength) break;
  }
  return text;
}
