import { checkToolCall } from '../dist/index.mjs';
import { peers } from './peers.mjs';

/** `contenders[name](tool)` prepares for a schema and gives `(raw, options) => { ok, value }`. */
export const contenders = {
  ...peers,
  Toolmend: (tool) => (raw, options) => {
    const { outcome, input } = checkToolCall(tool, raw, options);
    return { ok: outcome !== 'refused', value: input };
  },
};

export const tool = {
  name: 'write_file',
  inputSchema: {
    type: 'object',
    properties: {
      path: { type: 'string' },
      content: { type: 'string' },
      tags: { type: 'array', items: { type: 'string' } },
      lines: { type: 'array', items: { type: 'integer' } },
    },
    required: ['path', 'content'],
  },
};
