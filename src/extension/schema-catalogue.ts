import * as vscode from 'vscode';
import type { Tool } from '../engine/types';
import { modelFacingName } from '../history/tool-names';
import { schemasOnDisk, type FindSchema } from '../importers/schemas/known-schemas';

export function registeredTool(name: string): vscode.LanguageModelToolInformation | undefined {
  return vscode.lm.tools.find((tool) => tool.name === name || modelFacingName(tool.name) === name);
}

/** The best schema to be had for a tool's name, for replays and for logs that have none. */
export class SchemaCatalogue {
  private readonly offered = new Map<string, object>();

  noteOffered(tools: readonly Tool[]): void {
    for (const { name, inputSchema } of tools) if (inputSchema) this.offered.set(name, inputSchema);
  }

  /** Reads the disk at most once, so get a new one for each batch of calls. */
  lookup(): FindSchema {
    const onDisk = schemasOnDisk();
    return (name) => {
      const offered = this.offered.get(name);
      if (offered) return { schema: offered, origin: 'request' };
      const registered = registeredTool(name)?.inputSchema;
      return registered ? { schema: registered, origin: 'editor' } : onDisk(name);
    };
  }
}
