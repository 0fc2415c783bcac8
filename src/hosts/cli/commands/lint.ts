import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { nameOnServer, toolFor } from '../../../agents/tool-servers';
import { CallAdvice } from '../../../inspect/call-advice';
import { ResultAdvice } from '../../../inspect/result-advice';
import { maskText } from '../../../redact/mask-text';
import { definitionOf, entriesIn, type ToolEntry } from '../../../tools/definitions';
import { describeRejections, type Finding } from '../../../tools/lint/finding';
import { lintEntries, withoutPlace } from '../../../tools/lint/lint';
import type { Target } from '../../../tools/lint/targets';
import { isBareSchema } from '../../../tools/schema-file';
import { addTo } from '../../../util/groups';
import { plural, shorten } from '../../../util/text';
import { readCalls, readHistory } from '../input/call-set';
import { aboutFile, nameOf, readTools, rejectSharedStdin } from '../input/files';
import { paint, print, safeJson, safeLine, warn } from '../output/terminal';
import { EXIT, UsageError } from '../usage-error';
import { isServerUrl } from './mcp-server';
import { toolsOfServer } from './server-tools';

export const DASHES_ADVICE =
  "A server's command goes after --. PowerShell drops a bare --, so write '--' in quotes there.";

export interface LintFlags {
  readonly target?: readonly Target[];
  readonly calls?: readonly string[];
  readonly history?: boolean;
  readonly server?: string;
  readonly save?: string;
  readonly json?: boolean;
}

/** Tools that are offered together. */
interface ToolSet {
  readonly file?: string;
  readonly server: string | undefined;
  readonly entries: readonly ToolEntry[];
}

type Reported = Finding & { readonly file: string | undefined };

export async function lint(
  named: readonly string[],
  afterDashes: readonly string[],
  flags: LintFlags,
): Promise<number> {
  const [files, urls] = [named.filter((it) => !isServerUrl(it)), named.filter(isServerUrl)];
  if (urls.length + Math.sign(afterDashes.length) > 1)
    throw new UsageError('Name one server at a time.');
  const command = [...urls, ...afterDashes];
  if (files.length + command.length === 0)
    throw new UsageError("Name a schema file, an MCP server's URL, or its command after --.");
  if (flags.save !== undefined && command.length === 0)
    throw new UsageError("--save is for a server's tools. Name its command after --.");
  const [first = ''] = files;
  if (command.length === 0 && /^[\w][\w-]*$/.test(first) && !existsSync(first))
    throw new UsageError(`There is no file "${first}". ${DASHES_ADVICE}`);
  rejectSharedStdin([...files, ...(flags.calls ?? [])]);
  const sets: ToolSet[] = [];
  for (const file of files)
    sets.push({ file: nameOf(file), server: flags.server, entries: await readTools(file) });
  if (command.length > 0) sets.push(await askServer(command, flags));

  const findings: Reported[] = [
    ...sets.flatMap(({ file, server, entries }) =>
      lintEntries(entries, { targets: flags.target, server, isLive: file === undefined }).map(
        (it) => ({
          ...withoutPlace(it),
          file,
        }),
      ),
    ),
    ...(flags.calls || flags.history ? await adviceOn(sets, flags) : []),
  ].map((it) => ({ ...it, message: maskText(it.message) }));
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (flags.json) for (const finding of findings) await print(safeJson(finding));
  else {
    const warnings = findings.filter(({ severity }) => severity === 'warning');
    for (const block of [
      ...blocksOf(warnings, sets.length > 1),
      ...blocksOf(errors, sets.length > 1),
    ])
      await print(block);
    const count = sets.reduce((sum, { entries }) => sum + entries.length, 0);
    await print(
      `${plural(count, 'tool')}: ${plural(errors.length, 'error')}, ${plural(warnings.length, 'warning')}.`,
    );
  }
  return errors.length > 0 ? EXIT.refused : EXIT.fine;
}

async function askServer(words: readonly string[], { server, save }: LintFlags): Promise<ToolSet> {
  const { name, tools } = await toolsOfServer(words);
  if (save !== undefined) {
    await writeFile(save, `${JSON.stringify({ tools }, undefined, 2)}\n`).catch(
      (error: unknown) => {
        throw aboutFile(save, error);
      },
    );
  }
  return { server: server ?? name, entries: entriesIn(tools) };
}

async function adviceOn(
  sets: readonly ToolSet[],
  { calls = [], history, server }: LintFlags,
): Promise<Reported[]> {
  const listed = new Map(
    sets.flatMap(({ file, entries }) =>
      entries.map(
        (it) => [definitionOf(it), { file, outputSchema: it.fields.outputSchema }] as const,
      ),
    ),
  );
  const tools = [...listed.keys()];
  const advice = new Map(
    [...listed].map(([tool, { outputSchema }]) => {
      const { name = '', inputSchema: schema } = tool;
      return [
        tool,
        schema ? [new CallAdvice(name, schema), new ResultAdvice(name, schema, outputSchema)] : [],
      ];
    }),
  );
  // A bare schema names no tool, so the calls are taken to be its own.
  const bare = isBareSchema(tools) ? tools[0] : undefined;
  let matched = 0;
  const found = await readCalls(calls, 'whole');
  if (history) await readHistory(found);
  for await (const { record } of found.whole()) {
    if (bare && server !== undefined && nameOnServer(record, server) === undefined) continue;
    const tool = bare ?? toolFor(record, tools, server);
    if (tool) matched++;
    for (const it of (tool && advice.get(tool)) ?? []) it.add(record);
  }
  if (matched === 0) warn('None of the recorded calls is to these tools, so there is no advice.');
  return [...advice].flatMap(([tool, parts]) =>
    parts
      .flatMap(({ findings }) => findings)
      .map((it) => ({ ...it, file: listed.get(tool)?.file })),
  );
}

/** Findings that differ only in their place are told once. */
function blocksOf(findings: readonly Reported[], namesFiles: boolean): string[] {
  const groups = new Map<string, string[]>();
  for (const { severity, rule, message, rejectedBy, fix, file, tool, path } of findings) {
    const head = `${paint(severity === 'error' ? 'red' : 'yellow', severity)} ${paint('dim', rule)} ${safeLine(message)}`;
    const tail = [describeRejections(rejectedBy), `Fix: ${safeLine(fix)}`].filter(Boolean);
    const place = [namesFiles && file, shorten(tool, 200), shorten(path, 300)]
      .filter(Boolean)
      .join(': ');
    addTo(groups, [head, ...tail].join('\n  '), place);
  }
  return [...groups].map(([text, places]) => {
    const [head, ...tail] = text.split('\n');
    const lines = places.filter(Boolean).map((it) => `  in ${paint('bold', safeLine(it))}`);
    return [head, ...lines, ...tail, ''].join('\n');
  });
}
