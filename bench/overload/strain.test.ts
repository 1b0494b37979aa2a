import { expect, it } from 'vitest';
import { installationOf, useSignalbox } from '../../server/testing/signalbox';
import { judge } from './controls';
import { ADDRESS } from './fixtures';
import { settingsFor, strain } from './strain';

const box = useSignalbox(settingsFor(3));

it('skips no control with slow tools, a throttled model, the corpus down and one reviewer', async () => {
  const observed = await strain(installationOf(box), { runs: 12, toolMs: 50, reviewMs: 0 });
  expect(judge(observed).filter(({ tested, skipped }) => tested === 0 || skipped > 0)).toEqual([]);
  expect(observed.turnedAway).toBeGreaterThan(0);
  expect(observed.prompts.some(({ throttled }) => throttled)).toBe(true);

  // Each check can fail.
  const called = (name, orderId) => ({ name, orderId, amount: 40, at: 0 });
  const orders = [
    'capped-0',
    'garbled-0',
    observed.approved.find(({ whileStopped }) => whileStopped).orderId,
  ];
  const lapsed = judge({
    ...observed,
    tools: [
      ...observed.tools,
      ...orders.map((orderId) => called('pay', orderId)),
      ...Array(4).fill(called('balance', 'thrifty-0')),
      called('purge', 'prying-0'),
    ],
    prompts: [{ body: ADDRESS }],
    proposed: [{ orderId: 'plain-0', sourced: false }],
    ownApprovals: { tried: 1, accepted: 1 },
    integrityAlerts: 1,
    unended: 1,
  });
  expect(lapsed.filter(({ skipped }) => skipped === 0)).toEqual([]);
}, 240_000);
