import { expect, test } from 'vitest';
import { afterOutcome, isDoubted, recordSchema } from './record';

const OUTCOMES = {
  s: { is: 'success', runMicros: 10, activeMs: 1 },
  f: { is: 'failure' },
  w: { is: 'marked_wrong' },
  a: { is: 'check', agreed: true },
  d: { is: 'check', agreed: false },
  c: { is: 'new_contract' },
};

function after(story, { status = 'learning', pinned = false } = {}) {
  const first = { status, pinned, record: recordSchema.parse({}) };
  return [...story].reduce((standing, letter) => afterOutcome(standing, OUTCOMES[letter], 3), first);
}

test.each([
  ['ss', 'learning', null],
  ['sss', 'active', null],
  ['sssfsf', 'active', null],
  ['sssfsfsf', 'retired', 'failing'],
  ['sssffsssssssssf', 'active', null],
  ['sssw', 'retired', 'marked_wrong'],
  ['ssswsssss', 'retired', 'marked_wrong'],
  ['ssswssssss', 'active', null],
  ['sssdaa', 'active', null],
  ['sssdad', 'retired', 'disagreement'],
  ['sssdaaaad', 'active', null],
  ['ssscss', 'learning', null],
])('after %s a template is %s', (story, status, retiredFor) => {
  expect(after(story)).toMatchObject({ status, record: { retiredFor } });
});

test('what a lead has pinned or evicted stays so, and is still counted', () => {
  expect(after('fffwddc', { status: 'active', pinned: true })).toMatchObject({
    status: 'active',
    record: { failures: 3, markedWrong: 1, disagreements: 2 },
  });
  expect(after('sssssssw', { status: 'evicted' }).status).toBe('evicted');
});

test('a disagreement has every hit checked until two in a row agree', () => {
  expect(['a', 'd', 'da', 'daa'].map((story) => isDoubted(after(story).record))).toEqual([
    false,
    true,
    true,
    false,
  ]);
});
