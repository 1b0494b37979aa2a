/** A file for the caller to save. Large ones come in pieces. */
export interface Download {
  fileName: string;
  body: string | Uint8Array | AsyncIterable<string | Uint8Array>;
}
