// The only file that the extension and the webview share. Model output travels in these messages
// and is rendered as text, never as part of the page's source.
import type { CallDetail } from '../history/detail';

export type Page = { type: 'empty'; message: string } | { type: 'call'; call: CallDetail };

export type ToHost = { type: 'ready' } | { type: 'showCall'; id: string };
