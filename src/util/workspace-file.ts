import { decodeText } from './decode';
import { readInside } from './inside';

/** A file's text, or undefined if the file may not be read. */
export type DiskText = string | { readonly isUndecodable: true } | undefined;

/** The text of a small regular file inside `folders`. A relative path starts from `base`. */
export function readWorkspaceFile(
  path: string,
  base: string | undefined,
  folders: readonly string[],
): DiskText {
  const bytes = readInside(path, base, folders);
  try {
    const text = bytes && decodeText(bytes);
    return text?.includes('\0') ? undefined : text;
  } catch {
    return { isUndecodable: true };
  }
}
