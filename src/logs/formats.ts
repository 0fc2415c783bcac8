import { AGENTS } from '../agents';
import type { LogFormat } from '../agents/log-format';
import { exportFormat } from './export-format';
import { requestFormat } from './requests/format';
import { atifV1 } from './traces/atif-v1';
import { atifV2 } from './traces/atif-v2';
import { otlp } from './traces/otlp';

/** All log formats. The first one that recognises an entry reads the file. */
export const LOG_FORMATS: readonly LogFormat[] = [
  exportFormat,
  ...AGENTS.flatMap(({ logFormats }) => logFormats),
  atifV1,
  atifV2,
  otlp,
  requestFormat,
];
