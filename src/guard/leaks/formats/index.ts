import type { LeakFormat } from '../format';
import { deepseek } from './deepseek';
import { dsml } from './dsml';
import { glm } from './glm';
import { hermes } from './hermes';
import { invoke } from './invoke';
import { kimi } from './kimi';
import { qwenXml } from './qwen-xml';

export const LEAK_FORMATS: readonly LeakFormat[] = [
  hermes,
  qwenXml,
  glm,
  dsml,
  deepseek,
  kimi,
  invoke,
];
