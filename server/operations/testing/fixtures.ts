import { randomUUID } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { object } from '../../testing/runs';
import { READS, WRITES, admitTool, startToolServer } from '../../testing/tools';

export const times = (count, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));

/** A tool server with a tool that pays and one that always fails. */
export async function ledger(box, holder) {
  const input = object({ orderId: { type: 'string' } });
  const server = await startToolServer({
    pay: { inputSchema: input },
    peek: { run: () => ({ isError: true, content: [] }) },
  });
  onTestFinished(() => server.stop());
  const key = `s${randomUUID().slice(0, 8)}`;
  await box.admin.api.tools.connect.mutate({ key, name: 'Ledger', url: server.url });
  const admit = (name, terms) => admitTool(box.admin.rest, `${key}.${name}`, terms, holder);
  return { calls: server.calls, pay: await admit('pay', WRITES), peek: await admit('peek', READS) };
}
