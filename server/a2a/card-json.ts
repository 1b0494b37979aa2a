import { MAX_CARD_BYTES } from '../domain/capability';
import { decodeText } from '../domain/decode-text';
import { Refusal } from '../domain/errors';
import { MAX_NESTING, isDeeperThan, isJsonObject, storable, type JsonObject } from '../domain/json';

export type Warn = (warning: string) => void;

/** Takes a card as bytes, text or an object, and refuses what is too large or deep to work on. */
export function parseCardJson(source: Uint8Array | string | JsonObject): JsonObject {
  const value = source instanceof Uint8Array || typeof source === 'string' ? parse(source) : source;
  if (!isJsonObject(value)) throw new Refusal('invalid', 'The card must be a JSON object.');
  if (isDeeperThan(value, MAX_NESTING))
    throw new Refusal('invalid', `The card is nested more than ${MAX_NESTING} levels deep.`);
  if (value === source) checkSize(Buffer.byteLength(JSON.stringify(value)));
  return value;
}

export function checkSize(bytes: number): void {
  if (bytes > MAX_CARD_BYTES)
    throw new Refusal('too_large', `The card is over the limit of ${MAX_CARD_BYTES / 1024} KB.`);
}

function parse(source: Uint8Array | string): unknown {
  const bytes = Buffer.from(source);
  checkSize(bytes.length);
  let text = '';
  try {
    text = decodeText(bytes, 'The card');
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError))
      throw new Refusal('invalid', 'The card is not UTF-8. Save it as UTF-8.');
    // The parser's message can quote the text, which may be a page that the caller could not fetch alone.
    const position = /at position \d+/.exec(error.message)?.[0];
    const hint = /^\s*\{/.test(text) ? 'Look for a comment or a stray comma' : 'It must begin with “{”';
    throw new Refusal('invalid', `The card is not valid JSON${position ? ` (${position})` : ''}. ${hint}.`);
  }
}

/** Reads a field by its name in the specification, or by the snake_case that Python servers often send. */
export function field(holder: unknown, name: string): unknown {
  if (!isJsonObject(holder)) return undefined;
  return holder[name] ?? holder[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

/** Text that a database column can hold; empty for anything that is not text or a number. */
export function textOf(value: unknown, maxLength = 4000): string {
  if (typeof value !== 'string' && typeof value !== 'number') return '';
  return storable(String(value).slice(0, maxLength)).trim();
}

export function textsOf(value: unknown, maxLength: number): string[] {
  const texts = [value].flat().map((item) => textOf(item, maxLength));
  return [...new Set(texts.filter(Boolean))].slice(0, 50);
}
