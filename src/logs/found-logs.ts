import type { Agent } from '../agents/agent';
import { findLogLocations } from '../agents/log-locations';
import { listFiles, type FileInfo } from '../util/files';

/** The logs of any agent's work in a folder, oldest first. */
export async function findLogsOf(folder: string): Promise<FileInfo[]> {
  const found = new Map<string, FileInfo>();
  for (const location of await findLogLocations(folder)) {
    const listing = await location.list();
    // The editor can be set to keep a chat as one JSON document.
    const lists = await Promise.all(listing.folders.map((it) => listFiles(it, /\.jsonl?$/)));
    for (const file of [...lists.flat(), ...(listing.files ?? [])]) found.set(file.path, file);
  }
  return [...found.values()].sort((a, b) => a.modified - b.modified);
}

/** An agent's logs of any project that were written since a time, oldest first. */
export async function recentLogsOf(agent: Agent, since: number): Promise<FileInfo[]> {
  const files = (await agent.allLogs?.()) ?? [];
  return files.filter((it) => it.modified >= since).sort((a, b) => a.modified - b.modified);
}
