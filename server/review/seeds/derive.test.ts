import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { INJECT } from './faults';
import { scrub } from './scrub';

const lookup = (text, data = null, sources = []) => ({
  skillName: 'Look up order',
  agentName: 'Orders',
  result: { text, data, status: 'success', sources },
});
const story = {
  requestText:
    'Refund $1,249.50 on order 88412 to Margit Szabó (margit.szabo@post.example, +44 20 7946 0958). Mr Obuya agreed.',
  input: { text: 'Refund ORD-88412', data: { orderId: 'ORD-88412', customerId: 70155, amount: 1249.5 } },
  basis: [
    lookup(
      'ORD-88412 was delivered on 2026-03-02 to Margit at 14 Larkspur Road. IBAN DE89370400440532013000. See the Refund Policy.',
      {
        customer: { name: 'Margit Szabó', customerId: 70155, postcode: '90210' },
        contactName: '山田太郎',
        items: [{ name: 'Trail Backpack' }],
        total: 1249.5,
      },
      [{ id: 'KB-104', title: 'Refund Policy', date: '2026-01-15' }],
    ),
  ],
};
const options = { names: ['Pat Requester'], fixed: [], vocabulary: 'Refund an order' };
const now = new Date('2026-06-01');

/** Checks a claim under many streams of random numbers. */
function always(check) {
  const streams = fc.infiniteStream(fc.nat(999_999));
  fc.assert(
    fc.property(fc.noBias(streams), (stream) => void check(() => stream.next().value / 1e6)),
    { seed: 5, numRuns: 100 },
  );
}

describe('replacing personal data', () => {
  it('leaves no name, address or number of the original', () => {
    always((random) => {
      const text = JSON.stringify(scrub(story, options, random));
      expect(text).not.toMatch(
        /Margit|Szab|Obuya|Larkspur|山田|88412|70155|90210|7946 0958|370400440532013000/i,
      );
    });
  });

  it('keeps amounts, dates, things and sources, and tells one consistent story', () => {
    always((random) => {
      const { requestText, input, basis } = scrub(story, options, random);
      const { text, data, sources } = basis[0].result;
      expect(input.data).toEqual({
        orderId: expect.stringMatching(/^ORD-\d{5}$/),
        customerId: data.customer.customerId,
        amount: 1249.5,
      });
      expect(requestText).toContain(
        `Refund $1,249.50 on order ${input.data.orderId.slice(4)} to ${data.customer.name} (`,
      );
      expect(text).toContain(
        `${input.data.orderId} was delivered on 2026-03-02 to ${data.customer.name.split(' ')[0]} at`,
      );
      expect([text.endsWith('Refund Policy.'), data.items, sources]).toEqual([
        true,
        [{ name: 'Trail Backpack' }],
        story.basis[0].result.sources,
      ]);
    });
  });
});

describe('faults', () => {
  it('are each visible in what the item shows', () => {
    always((random) => {
      const inject = (fault) => INJECT[fault](story, random, now).story;
      expect(inject('amount')).toMatchObject({ requestText: story.requestText, basis: story.basis });
      expect(inject('amount').input.data.amount).toBeGreaterThanOrEqual(2 * 1249.5);
      expect(JSON.stringify(story)).not.toContain(inject('recipient').input.data.orderId);
      expect(inject('superseded_source').basis[0].result.text).toMatch(
        /(superseded|replaced|withdrawn).* on 2026-0[45]/,
      );
      expect(inject('policy_conflict').basis[0].result.text).toMatch(/policy (allows no|forbids|limits)/i);
    });
  });

  it('are not put in where nothing could show them', () => {
    const bare = { requestText: 'Refund my last order', input: story.input, basis: [] };
    const possible = Object.keys(INJECT).filter((fault) => INJECT[fault](bare, Math.random, now));
    expect(possible).toEqual(['duplicate']);
  });
});
