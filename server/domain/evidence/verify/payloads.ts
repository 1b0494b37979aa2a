import { FILES, payloadLineSchema } from '../bundle';
import { newHash } from '../hash';
import type { Events } from './events';
import { lineOf, type Flag } from './findings';
import { eachLine, jsonOf } from './source';

/** Each payload that an event names must match its digest, or have its erasure on record. */
export async function checkPayloads(
  chunks: AsyncIterable<Uint8Array>,
  { digests, erased }: Events,
  /** True when events are missing, and with them the names of their content. */
  lacking: boolean,
  flag: Flag,
): Promise<{ shown: number; erasedSince: number }> {
  const unseen = new Set(digests.keys());
  const counts = { shown: 0, erasedSince: 0 };
  await eachLine(chunks, (bytes, number) => {
    const place = lineOf(FILES.payloads, number);
    const line = payloadLineSchema.safeParse(jsonOf(bytes)).data;
    if (line && lacking && !digests.has(line.id)) return;
    if (!line || !unseen.delete(line.id)) return flag('altered', place, 'No event names this content.');
    if ('erasedSince' in line) return void (counts.erasedSince += 1);
    counts.shown += 1;
    if (newHash().update(line.salt, 'hex').update(line.text).digest('hex') !== digests.get(line.id))
      flag('altered', place, `Payload ${line.id} is not the content that its event recorded.`);
  });
  for (const id of unseen) {
    if (!erased.has(id))
      flag('missing', FILES.payloads, `Payload ${id} is gone, and no erasure is on record.`);
  }
  return counts;
}
