import type { Format } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats.js';

// `url` is left out because it is not a standard format and its pattern backtracks badly.
const { url: _url, ...standardFormats } = fullFormats;
export const FORMATS: Record<string, Format> = standardFormats;
