import { asObject, asText } from '../../util/fields';
import { parseJson, type JsonObject } from '../../util/json';
import type { LogDatabase } from '../log-format';
import { ReadOnlyDatabase } from './sqlite';

const SESSIONS = 'SELECT id, parent_id AS parentID, directory, version FROM session';
const MESSAGE_IDS = 'SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id';
/** These queries skip user messages and other parts, which may hold large diffs or pictures. */
const REPLY = `SELECT data FROM message WHERE id = ? AND instr(data, '"assistant"')`;
const TOOL_PARTS = `SELECT id, data FROM part WHERE message_id = ? AND instr(data, '"callID"') ORDER BY id`;

export const database: LogDatabase = {
  fileName: /(?:^|[\\/])opencode(?:-[\w.-]+)?\.db$/,
  *entries(file, chat) {
    const opened = new ReadOnlyDatabase(file);
    try {
      const sessions = chat
        ? opened.rows(`${SESSIONS} WHERE id = ?`, chat)
        : opened.rows(`${SESSIONS} ORDER BY time_created`);
      for (const info of sessions) {
        yield { info: { ...info }, messages: [] };
        for (const { id } of opened.rows(MESSAGE_IDS, asText(info.id)))
          yield* replyWith(opened, asText(id));
      }
    } finally {
      opened.close();
    }
  },
};

/** Reads one reply in the form that an export uses, so that only one is in memory at a time. */
function replyWith(opened: ReadOnlyDatabase, id: string): JsonObject[] {
  const parsed = ({ data }: JsonObject): JsonObject => asObject(parseJson(asText(data)));
  return opened.rows(REPLY, id).map((message) => ({
    info: { ...parsed(message), id },
    parts: opened.rows(TOOL_PARTS, id).map((part) => ({ ...parsed(part), id: part.id })),
  }));
}
