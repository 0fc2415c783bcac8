import type { LeakFormat } from '../format';
import { deepseek } from './deepseek';
import { dsml } from './dsml';
import { bareGemma, gemma } from './gemma';
import { glm } from './glm';
import { harmony } from './harmony';
import { brokenHermes } from './hermes';
import { invoke } from './invoke';
import { command, gorilla, granite, hermes, lfm, llama, longcat, mistral, olmo } from './json';
import { kimi } from './kimi';
import { kimiK3 } from './kimi-k3';
import { namedTag } from './named-tag';
import { pythonList } from './python-list';
import { qwenXml } from './qwen-xml';

/** All known formats. Among those that share an opener, the first that can read a call wins. */
export const LEAK_FORMATS: readonly LeakFormat[] = [
  hermes,
  brokenHermes,
  qwenXml,
  glm,
  dsml,
  deepseek,
  kimi,
  kimiK3,
  invoke,
  granite,
  llama,
  gorilla,
  command,
  lfm,
  olmo,
  mistral,
  harmony,
  gemma,
  bareGemma,
  longcat,
  namedTag,
  pythonList,
];
