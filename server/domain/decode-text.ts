/** Windows tools write UTF-16 with a mark. Any other encoding is refused, as a guess could change a name. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${name} could not be read. Save it as UTF-8.`);
  }
}
