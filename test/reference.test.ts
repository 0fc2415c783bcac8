// These pages are written from the code. `npm run test:unit -- reference --update` writes them anew.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../package.json';
import { createProgram } from '../src/hosts/cli/program';
import { KIND_MEANINGS, KIND_NAMES, REASONS, STOP_NAMES } from '../src/inspect/causes';
import { isFailure, kindOf, KINDS } from '../src/model/reason';
import { listOf } from '../src/util/text';

const NOTE = '<!-- Written by test/reference.test.ts. -->';
const code = (text) => `\`${text}\``;
const sentence = (text) =>
  `${text[0].toUpperCase()}${text.slice(1).replaceAll('\n', ' ')}`.replace(/\.?$/, '.');
const row = (cells) => `| ${cells.map((it) => it.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map(row).join('\n');
const page = (...parts) => `${[NOTE, ...parts.flat(2).filter(Boolean)].join('\n\n')}\n`;

function optionRow({ flags, description, argChoices, defaultValue }) {
  const choices = argChoices ? ` One of ${argChoices.map(code).join(', ')}.` : '';
  const usual = ['string', 'number'].includes(typeof defaultValue)
    ? ` The default is ${code(defaultValue)}.`
    : '';
  return [code(flags), sentence(description) + choices + usual];
}

test('commands.md', async () => {
  const { commands } = createProgram();
  const headingOf = ({ helpGroupHeading: it }) => (it === 'Options:' ? undefined : it);
  const groups = new Set(
    commands
      .flatMap((it) => it.options)
      .map(headingOf)
      .filter(Boolean),
  );
  const optionsIn = (command, heading) => command.options.filter((it) => headingOf(it) === heading);
  const sections = commands.map((command) => {
    const [name, own] = [command.name(), optionsIn(command, undefined)];
    const shared = [...groups]
      .filter((it) => optionsIn(command, it).length > 0)
      .map((it) => it.split(' ')[0].toLowerCase());
    return [
      `## ${name}`,
      code(`toolmend ${name} ${command.usage()}`),
      [
        sentence(command.description()),
        shared.length > 0 &&
          `It also takes the ${listOf(
            shared.map((it) => `[${it}](#${it}-options)`),
            'and',
          )} options.`,
      ]
        .filter(Boolean)
        .join(' '),
      own.length > 0 && table(['Option', 'Effect'], own.map(optionRow)),
    ];
  });
  const shared = [...groups].map((heading) => {
    const options = commands.map((it) => optionsIn(it, heading)).find((it) => it.length > 0);
    return [
      `## ${heading.slice(0, -1)}`,
      /^(?:Guard|Engine)/.test(heading)
        ? `These work like the editor's [settings](settings.md): ${listOf(
            options.map(({ long }) => code(long)),
            'and',
          )}.`
        : table(['Option', 'Effect'], options.map(optionRow)),
    ];
  });
  const intro =
    "Paths are agents' logs, exports or folders of them, and `-` stands for standard input. Every command has `--help`, which also gives examples and its exit status.";
  await expect(page('# Commands', intro, sections, shared)).toMatchFileSnapshot(
    '../docs/commands.md',
  );
});

test('settings.md', async () => {
  const { configuration, languageModelChatProviders } = manifest.contributes;
  const meaningOf = (it) =>
    [
      (it.markdownDescription ?? it.description).replace(/ \[[^\]]*\]\(command:[^)]*\)\./, ''),
      ...(it.enumDescriptions ?? []).map((text, at) => `${code(it.enum[at])}: ${text}`),
    ].join(' ');
  const settings = configuration.flatMap(({ properties }) => Object.entries(properties));
  const fields = Object.entries(languageModelChatProviders[0].configuration.properties);
  await expect(
    page(
      '# Settings',
      table(
        ['Setting', 'Default', 'Effect'],
        settings.map(([name, it]) => [code(name), code(JSON.stringify(it.default)), meaningOf(it)]),
      ),
      '## Endpoints',
      "An endpoint is a group in the editor's `chatLanguageModels.json`. No workspace can change it.",
      table(
        ['Field', 'Meaning'],
        fields.map(([name, it]) => [code(name), meaningOf(it)]),
      ),
    ),
  ).toMatchFileSnapshot('../docs/settings.md');
});

test('causes.md', async () => {
  const tableOf = (isListed) =>
    table(
      ['Cause', 'Meaning'],
      Object.entries(REASONS)
        .filter(([it]) => isListed(it))
        .map(([name, it]) => [
          code(name),
          sentence(it.sentence.replace(/^The (?:call|edit) failed, because /, '')),
        ]),
    );
  await expect(
    page(
      '# Causes',
      KINDS.map((kind) => [
        `## ${sentence(KIND_NAMES[kind]).slice(0, -1)}`,
        `The kind is ${code(kind)}. ${KIND_MEANINGS[kind]}`,
        tableOf((it) => isFailure(it) && kindOf(it) === kind),
      ]),
      '## No failure',
      tableOf((it) => !isFailure(it)),
      '## Why a chat stopped',
      `The reason is one of ${Object.keys(STOP_NAMES).map(code).join(', ')}.`,
    ),
  ).toMatchFileSnapshot('../docs/causes.md');
});

test.each(['README.md', ...readdirSync('docs').map((it) => `docs/${it}`)])(
  'the links of %s lead somewhere',
  (file) => {
    const here = new URL(`../${file}`, import.meta.url);
    const links = [
      ...readFileSync(here, 'utf8')
        .replace(/`.*?`/g, '')
        .matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g),
    ];
    for (const [link, path, anchor] of links) {
      const headings = readFileSync(new URL(path, here), 'utf8').match(/(?<=^#+ ).*/gm) ?? [];
      const anchors = headings.map((it) =>
        it
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
      expect([undefined, ...anchors], link).toContain(anchor);
    }
  },
);
