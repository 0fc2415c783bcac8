import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../test/support/endpoint';
import { listModels } from './listing/list-models';
import { readEndpoint } from './endpoint';

const list = (group) => listModels(readEndpoint(group), new AbortController().signal);

test.each([
  {
    status: 401,
    body: '{"error":{"message":"Bad key s3cret-key"}}',
    apiKey: 's3cret-key',
    says: /did not accept the API key.*Bad key \[hidden\]/,
  },
  { status: 401, body: '', says: /needs an API key/ },
  {
    status: 404,
    body: '<html>Not here</html>',
    says: /There is no API at .*Check the endpoint's URL.*name them in "models"/,
  },
  {
    status: 200,
    body: '<html>Welcome</html>',
    says: /answered, but not as this kind of model API does/,
  },
])('HTTP $status says $says', async ({ status, body, apiKey, says }) => {
  const { url, close } = await startServer(({ response }) => response.writeHead(status).end(body));
  onTestFinished(close);
  await expect(list({ url, apiKey })).rejects.toThrow(says);
});

test('a server that is not running is told from a wrong URL', async () => {
  const { url, close } = await startServer(() => {});
  close();
  await expect(list({ url })).rejects.toThrow(/Nothing is listening there. Start the server/);
});
