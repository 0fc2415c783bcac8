import type { LogFormat } from '../log-format';
import { toolmend } from './toolmend';

export const LOG_FORMATS: readonly LogFormat[] = [toolmend];
