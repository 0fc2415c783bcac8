import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Packed } from '../inspect/inspector/packed';
import { plural } from '../util/text';

/**
 * One file that needs nothing else. Its policy lets it run only Toolmend's script, and make no request.
 *
 * @param folder Has the pages' bundle.
 */
export async function reportHtml(packed: Packed, folder: string): Promise<string> {
  const read = (name: string): Promise<Buffer> => readFile(join(folder, name));
  const script = String(await read('main.js')).replaceAll('</script', '<\\/script');
  const font = `url(data:font/ttf;base64,${(await read('codicon.ttf')).toString('base64')})`;
  const style = String(await read('main.css')).replace(/url\("?\.\/codicon\.ttf[^)]*\)/, font);
  const hashOf = (text: string): string =>
    `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; font-src data:; img-src data:; base-uri 'none'; form-action 'none'`;
  // Without `<`, no text of a log can end the element that it stands in.
  const data = JSON.stringify(packed).replaceAll('<', '\\u003c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Toolmend report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body class="report">
<noscript>This report needs JavaScript. It makes no request.</noscript>
<script type="application/json" id="report">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

export function describeReport({ chats }: Packed, path: string): string {
  const calls = chats.reduce((sum, it) => sum + it.calls.length, 0);
  return `Wrote a report of ${plural(calls, 'call')} to ${path}. It holds the text only of failures and their fixes, with keys and tokens masked. Look through it before you share it.`;
}
