import { fromSnapshot, type Agent } from '../agent';
import { instructions } from './instructions';
import { launcher } from './launcher';
import { readOpencodeResult } from './results';
import tools from './tools.json';

export const opencode: Agent = {
  id: 'opencode',
  readResult: readOpencodeResult,
  logFormats: [],
  schemas: () => (tool) => fromSnapshot(tools, tool),
  launcher,
  instructions,
  chatHeader: 'x-session-id',
};
