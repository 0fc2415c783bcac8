/** Windows tools save UTF-16, with or without a byte-order mark. JSON starts in ASCII, which tells. */
export function decoderFor(start: Uint8Array): TextDecoder {
  const [first, second] = start;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0))
    return new TextDecoder('utf-16le');
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0))
    return new TextDecoder('utf-16be');
  return new TextDecoder();
}

/** `undefined` for another encoding, whose letters would all be misread as one. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const decoder = decoderFor(bytes);
  try {
    // As a stream, since text that was cut off may end within a character.
    new TextDecoder(decoder.encoding, { fatal: true }).decode(bytes, { stream: true });
  } catch {
    return undefined;
  }
  return decoder.decode(bytes);
}
