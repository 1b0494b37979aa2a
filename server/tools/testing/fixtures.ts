import { randomUUID } from 'node:crypto';
import { afterAll } from 'vitest';
import { barrier } from '../../testing/agents';
import { decide as vote, useDesks } from '../../testing/reviews';
import { object, runsOf, useSkills } from '../../testing/runs';
import { admitTool, mcpClient, said, startToolServer } from '../../testing/tools';

export const text = { type: 'string' };
export const ledger = () => ({
  balance: {
    description: 'Gives the balance of a ledger account.',
    inputSchema: object({ account: text }),
    annotations: { readOnlyHint: true },
    run: ({ account }) =>
      said(`${account} holds 12.`, {
        structuredContent: { balance: 12 },
        _meta: { 'signalbox/sources': [{ id: 'LEDGER-7', date: '2026-03-01' }] },
      }),
  },
  pay: {
    inputSchema: object({ account: text, amount: { type: 'number' } }),
    run: ({ amount }) => said(`Paid ${amount}.`),
  },
  purge: {},
});
export const PAYMENT = { account: 'A-1', amount: 5 };

export function useToolServers(box) {
  const newDesk = useDesks(box);
  const skill = useSkills(box);
  const runs = runsOf(box);
  const stoppers = [];
  afterAll(() => stoppers.forEach((stop) => stop()));

  /** A connected server, and a team with a queue and an API key. */
  async function setUp({ tools = ledger(), server: options = {}, desk: settings = {} } = {}) {
    const [desk, server] = [await newDesk(settings), await startToolServer(tools, options)];
    stoppers.push(server.stop);
    const key = `s${randomUUID().slice(0, 8)}`;
    const credential = options.token && { kind: 'bearer', token: options.token };
    const { id: serverId } = await box.admin.api.tools.connect.mutate({
      key,
      name: 'Ledger',
      url: server.url,
      credential,
    });
    const { secret } = await desk.requester.api.access.createKey.mutate({ name: 'Script' });
    const client = await mcpClient(`${box.url}/mcp`, secret);
    const callWith =
      (through) =>
      (name, args = {}, _meta = undefined) =>
        through.callTool({ name: `${key}.${name}`, arguments: args, _meta });
    return {
      ...{ desk, server, serverId, key, secret, client, call: callWith(client) },
      admit: (name, terms, holder = { teamId: desk.teamId }) =>
        admitTool(box.admin.rest, `${key}.${name}`, terms, holder),
      listed: async (through = client) =>
        (await through.listTools(undefined, { cacheMode: 'bypass' })).tools.map(({ name }) =>
          name.replace(`${key}.`, ''),
        ),
      /** An agent whose step stays open until `finish()`, and a client with that step's token. */
      async agent() {
        let hold;
        const agent = await skill(() => hold.wait().then(() => 'Done.'));
        return Object.assign(agent, {
          async step(more = {}) {
            const held = (hold = barrier());
            const runId = await runs.start(
              { steps: [{ id: 'work', capability: agent.skill }] },
              more,
              desk.requester,
            );
            await held.reached;
            const { token, toolsUrl } = agent.calls.at(-1).metadata;
            const client = await mcpClient(toolsUrl, token);
            return {
              runId,
              client,
              call: callWith(client),
              finish: () => (held.release(), runs.ended(runId)),
            };
          },
        });
      },
      async decide({ _meta }, choice) {
        const runId = _meta['signalbox/runId'];
        const { reviewId } = await box.platform.db.wait.findFirstOrThrow({
          where: { runId, resolvedAt: null },
        });
        await vote(desk.reviewer, reviewId, choice);
        return runs.ended(runId);
      },
    };
  }

  return setUp;
}
