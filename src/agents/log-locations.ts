import { AGENTS } from '.';
import type { LogLocation, Workspace } from './agent';

/** Where every agent writes its logs for a workspace. */
export function logLocationsOf(workspace: Workspace): LogLocation[] {
  return AGENTS.flatMap((agent) => agent.logLocations?.(workspace) ?? []);
}

/** Finds every agent's log locations for a folder, from outside the editor. */
export async function findLogLocations(folder: string): Promise<LogLocation[]> {
  const inEditor = await Promise.all(
    AGENTS.flatMap((agent) => agent.findEditorLogs?.(folder) ?? []),
  );
  return [...logLocationsOf({ folders: [folder] }), ...inEditor.flat()];
}
