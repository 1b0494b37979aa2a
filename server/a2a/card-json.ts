import { MAX_CARD_BYTES } from '../domain/capability';
import { Refusal } from '../domain/errors';
import { isJsonObject, type JsonObject } from '../domain/json';

export const MAX_DEPTH = 64;

export type Warn = (warning: string) => void;

/** Takes a card as bytes, text or an object, and refuses what is too large or deep to work on. */
export function parseCardJson(source: Uint8Array | string | JsonObject): JsonObject {
  const value = source instanceof Uint8Array || typeof source === 'string' ? parse(source) : source;
  if (!isJsonObject(value)) throw new Refusal('invalid', 'The card must be a JSON object.');
  if (isDeeperThan(value, MAX_DEPTH))
    throw new Refusal('invalid', `The card is nested more than ${MAX_DEPTH} levels deep.`);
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
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    if (!(error instanceof SyntaxError))
      throw new Refusal('invalid', 'The card is not UTF-8. Save it as UTF-8.');
    // The parser's message can quote the text, which may be a page that the caller could not fetch alone.
    const position = /at position \d+/.exec(error.message)?.[0];
    const hint = /^\s*\{/.test(bytes.toString())
      ? 'Look for a comment or a stray comma'
      : 'It must begin with “{”';
    throw new Refusal('invalid', `The card is not valid JSON${position ? ` (${position})` : ''}. ${hint}.`);
  }
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => isDeeperThan(item, levels - 1));
}

/** Reads a field by its name in the specification, or by the snake_case that Python servers often send. */
export function field(holder: unknown, name: string): unknown {
  if (!isJsonObject(holder)) return undefined;
  return holder[name] ?? holder[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

/** Text that a database column can hold; empty for anything that is not text or a number. */
export function textOf(value: unknown, maxLength = 4000): string {
  if (typeof value !== 'string' && typeof value !== 'number') return '';
  return String(value)
    .slice(0, maxLength)
    .replace(/[\0\p{Surrogate}]/gu, '')
    .trim();
}

export function textsOf(value: unknown, maxLength: number): string[] {
  const texts = [value].flat().map((item) => textOf(item, maxLength));
  return [...new Set(texts.filter(Boolean))].slice(0, 50);
}
