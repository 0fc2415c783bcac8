import { fromSnapshot, type Agent } from '../agent';
import { launcher } from './launcher';
import { readOpencodeResult } from './results';
import tools from './tools.json';

export const opencode: Agent = {
  id: 'opencode',
  readResult: readOpencodeResult,
  logFormats: [],
  schemas: () => (tool) => fromSnapshot(tools, tool),
  launcher,
  chatHeader: 'x-session-id',
};
