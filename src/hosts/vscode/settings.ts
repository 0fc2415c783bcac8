import * as vscode from 'vscode';
import type { CheckOptions } from '../../engine/types';
import {
  checkOptionsOf,
  readSettings,
  wrappedVendorsOf,
  type Settings,
} from '../../session/settings';

export function currentSettings(): Settings {
  const configuration = vscode.workspace.getConfiguration('toolmend');
  return readSettings((name) => configuration.get(name));
}

/** Returns the user's settings, without what a workspace sets. */
export function userSettings(): Settings {
  const configuration = vscode.workspace.getConfiguration('toolmend');
  return readSettings((name) => configuration.inspect(name)?.globalValue);
}

export const checkOptions = (): CheckOptions => checkOptionsOf(currentSettings());
export const wrappedVendors = (): string[] => wrappedVendorsOf(currentSettings());
