import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  causesOf,
  endOf,
  followAgent,
  foundRecords,
  readRecords,
  sampleText,
  writeAt,
} from '../../../test/support/agent-logs';
import { changesIn } from '../../../test/support/logs';
import { temporaryFolder } from '../../../test/support/records';
import { chatInDatabase, splitDatabasePath } from '../log-format';
import { opencode } from '.';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const PROJECT = '/home/dev/project';
const text = sampleText('opencode-export.json');
const session = JSON.parse(text);
const sqlite = process.getBuiltinModule('node:sqlite');

function databasePath(name = 'opencode.db') {
  vi.stubEnv('XDG_DATA_HOME', temporaryFolder());
  mkdirSync(join(process.env.XDG_DATA_HOME, 'opencode'));
  return join(process.env.XDG_DATA_HOME, 'opencode', name);
}

test('reads every call in the export of a real messy run', async () => {
  const { records, skipped } = await readRecords(text, 'opencode');
  expect(causesOf(records)).toEqual([
    'read ran',
    'edit edit-not-found',
    'edit edit-not-unique',
    'edit edit-no-change',
    'edit ran',
    'read path-not-found',
    'bash ran',
    'bash program-missing',
    'bash timeout',
    'bash declined',
    'read invalid-call',
    'read invalid-call',
    'open_file unknown-tool',
    'task ran',
  ]);
  expect(skipped).toBe('');
  expect(records[0]).toMatchObject({
    agent: 'opencode',
    agentVersion: '1.19.5',
    model: 'mock-7b',
    workspace: PROJECT,
    outcome: 'valid',
    cost: { inputTokens: 10, outputTokens: 5 },
  });
  const { start } = session.messages[1].parts[0].state.time;
  expect(Date.parse(records[0].time)).toBeCloseTo(start, -3);
  expect(records[11]).toMatchObject({ raw: '{"filePath":"a.js",', outcome: 'refused' });
  expect(records[12].rawState).toBe('lost');
  expect(records.filter((it) => it.started)).toMatchObject([
    { tool: 'task', started: 'ses_d30171d44ffeGuuhCkJsoTygM0' },
  ]);
});

test.each([
  [
    'APIError',
    [
      {
        type: 'stop',
        agent: 'opencode',
        message: 'No.',
        status: 400,
        model: 'mock-7b',
        chat: session.info.id,
      },
    ],
  ],
  ['MessageAbortedError', []],
])('reads whether an %s stopped the chat', async (name, stops) => {
  const error = { name, data: { message: 'No.', statusCode: 400 } };
  const messages = [{ info: { ...session.messages[1].info, error }, parts: [] }];
  const notes = (await changesIn([{ ...session, messages }])).flatMap((it) => it.note ?? []);
  expect(notes).toMatchObject(stops);
});

test.each(['chats', 'chats.data'])('takes a chat in %s to be in a database', (name) => {
  const file = join(PROJECT, name);
  expect(splitDatabasePath(chatInDatabase(file, session.info.id))).toEqual({
    file,
    chat: session.info.id,
  });
  expect(splitDatabasePath(`${file}#2`).chat).toBeUndefined();
});

test('says to use the export on a Node without SQLite', async () => {
  vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
  writeAt(databasePath(), 'SQLite format 3\0');
  await expect(foundRecords(PROJECT)).rejects.toThrow('`opencode export');
  expect(opencode.logLocations({ folders: [PROJECT] })[0].describe()).toContain('`opencode export');
});

describe.skipIf(!sqlite)('the database, on a Node that has node:sqlite', () => {
  /** Stays open for writing, as opencode keeps it. */
  function openWriter(name?) {
    const path = databasePath(name);
    const db = new sqlite.DatabaseSync(path);
    onTestFinished(() => db.close());
    db.exec(`PRAGMA journal_mode = WAL;
      CREATE TABLE session (id PRIMARY KEY, parent_id, directory, version, time_created, time_updated);
      CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
      CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_updated, data);`);
    let now = Date.now();
    const put = (table, ...row) =>
      db.prepare(`REPLACE INTO ${table} VALUES (${row.map(() => '?').join()})`).run(...row);
    const addSession = (id, folder, parent = null) =>
      put('session', id, parent, folder, '1.19.5', now, now);
    const addMessage = (chat, { info: { id, ...info }, parts }) => {
      put('message', id, chat, info.time.created, ++now, JSON.stringify(info));
      for (const part of parts) put('part', part.id, id, chat, ++now, JSON.stringify(part));
    };
    return { path, db, addSession, addMessage };
  }

  test('gives the same calls as the export, and none that are not yet committed', async () => {
    const { db, addSession, addMessage } = openWriter();
    addSession(session.info.id, PROJECT);
    for (const message of session.messages) addMessage(session.info.id, message);
    db.exec('BEGIN IMMEDIATE; DELETE FROM part');
    const found = (await foundRecords(PROJECT)).map(({ log: _log, ...it }) => it);
    expect(found).toEqual((await readRecords(text)).records);
  });

  test("finds a folder's sessions with their sub-agents, and reads a named file whole", async () => {
    const { path, addSession, addMessage } = openWriter();
    addSession('ses_sub', PROJECT, 'ses_main');
    addSession('ses_other', '/home/dev/other');
    addMessage('ses_sub', session.messages[1]);
    addMessage('ses_other', session.messages[2]);
    expect(await foundRecords(PROJECT)).toMatchObject([{ chat: 'ses_main', subagent: 'ses_sub' }]);
    expect((await readRecords('SQLite format 3\0', '', path)).records).toHaveLength(2);
  });

  test('finds and follows an OPENCODE_DB of any name', async () => {
    vi.stubEnv('OPENCODE_DB', 'chats');
    const { addSession, addMessage } = openWriter('chats');
    const { calls } = await followAgent(opencode, PROJECT);
    addSession('ses_main', PROJECT);
    addMessage('ses_main', session.messages[2]);
    await expect.poll(() => calls.map(endOf)).toEqual(['edit-not-found']);
    expect(causesOf(await foundRecords(PROJECT))).toEqual(['edit edit-not-found']);
  });

  test('follows a call from its start to its result', async () => {
    const { addSession, addMessage } = openWriter();
    const { calls, errors } = await followAgent(opencode, PROJECT);
    const [done, running] = [session.messages[2], structuredClone(session.messages[2])];
    running.parts[0].state = {
      status: 'running',
      input: done.parts[0].state.input,
      time: { start: 1 },
    };
    addSession('ses_main', PROJECT);
    addMessage('ses_main', running);
    await expect.poll(() => calls.map(endOf)).toEqual(['unknown']);
    addMessage('ses_main', done);
    await expect.poll(() => calls.map(endOf)).toEqual(['unknown', 'edit-not-found']);
    expect(calls[1].time).toBe(calls[0].time);
    expect(errors).toEqual([]);
  });

  test("names the fault of another program's database", async () => {
    const path = join(temporaryFolder(), 'notes.db');
    const db = new sqlite.DatabaseSync(path);
    db.exec('CREATE TABLE notes (text)');
    db.close();
    await expect(readRecords('SQLite format 3\0', '', path)).rejects.toThrow('no such table');
  });
});
