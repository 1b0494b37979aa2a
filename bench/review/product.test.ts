import { expect, it, vi } from 'vitest';
import { seededRandom } from '../support/random';
import { throughProduct } from './product';

it('pays every approved real refund and no seed, with a reviewer who approves everything', async () => {
  vi.stubEnv('DATABASE_URL', process.env.TEST_DATABASE_URL ?? '');
  const result = await throughProduct(
    [{ name: 'stamper', items: 50, catches: () => 0 }],
    0.5,
    seededRandom(1),
  );
  expect(result).toMatchObject({ seedsExecuted: 0, seedsMisread: 0, realApproved: 50 - result.seeds });
  expect(result.seedsApproved).toBeGreaterThan(0);
});
