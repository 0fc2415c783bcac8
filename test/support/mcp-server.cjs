// An MCP server over stdio with one tool, which answers with the arguments that reached it.
const { createInterface } = require('node:readline');

const inputSchema = {
  type: 'object',
  properties: {
    items: { type: 'array', items: process.argv[2] === 'untyped' ? undefined : { type: 'string' } },
  },
  required: ['items'],
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const results = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'demo', version: '1' },
    },
    'tools/list': { tools: [{ name: 'tag_items', description: 'Tags items.', inputSchema }] },
    'tools/call': { content: [{ type: 'text', text: `got ${JSON.stringify(params?.arguments)}` }] },
  };
  const answer = results[method]
    ? { result: results[method] }
    : { error: { code: -32601, message: 'Not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
