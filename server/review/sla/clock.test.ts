import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { queueSchema } from '../../domain/queue';
import { addBusinessMinutes } from './clock';
import { scheduleOf } from './schedule';

const WEEKDAYS = [1, 2, 3, 4, 5];
const office = (zone, holidays = []) => ({
  zone,
  holidays,
  hours: [{ days: WEEKDAYS, from: '09:00', to: '17:00' }],
});
const daily = (zone, from, to) => ({ zone, holidays: [], hours: [{ days: [...WEEKDAYS, 6, 7], from, to }] });
const berlin = office('Europe/Berlin');
const newYork = office('America/New_York');
const split = {
  ...office('UTC'),
  hours: [
    { days: WEEKDAYS, from: '13:00', to: '17:00' },
    { days: WEEKDAYS, from: '09:00', to: '12:00' },
  ],
};
const overlapping = {
  ...office('UTC'),
  hours: [
    { days: WEEKDAYS, from: '09:00', to: '14:00' },
    { days: WEEKDAYS, from: '12:00', to: '17:00' },
  ],
};
const nights = {
  ...office('UTC'),
  hours: [
    { days: [5], from: '22:00', to: '24:00' },
    { days: [6], from: '00:00', to: '06:00' },
  ],
};

describe('business time', () => {
  it.each([
    ['within a day', berlin, '2026-06-02T10:00+02:00', 120, '2026-06-02T12:00+02:00'],
    ['from before opening', berlin, '2026-06-02T06:00+02:00', 30, '2026-06-02T09:30+02:00'],
    ['to the very close', berlin, '2026-06-05T16:00+02:00', 60, '2026-06-05T17:00+02:00'],
    ['across a weekend', berlin, '2026-06-05T16:00+02:00', 240, '2026-06-08T12:00+02:00'],
    ['from a Saturday', berlin, '2026-06-06T11:00+02:00', 60, '2026-06-08T10:00+02:00'],
    [
      'across a holiday',
      office('Europe/Berlin', ['2026-05-14']),
      '2026-05-13T16:00+02:00',
      120,
      '2026-05-15T10:00+02:00',
    ],
    [
      'across Easter',
      office('Europe/Berlin', ['2026-04-03', '2026-04-06']),
      '2026-04-02T16:30+02:00',
      60,
      '2026-04-07T09:30+02:00',
    ],
    [
      'with a holiday in the queue’s zone, not UTC',
      office('Pacific/Auckland', ['2026-06-01']),
      '2026-05-31T21:30Z',
      60,
      '2026-06-02T10:00+12:00',
    ],
    ['across the spring change', newYork, '2026-03-06T16:00-05:00', 120, '2026-03-09T10:00-04:00'],
    ['across the autumn change', newYork, '2026-10-30T16:00-04:00', 120, '2026-11-02T10:00-05:00'],
    [
      'through a 23-hour day',
      daily('America/New_York', '00:00', '24:00'),
      '2026-03-08T00:00-05:00',
      1440,
      '2026-03-09T01:00-04:00',
    ],
    [
      'through a 25-hour day',
      daily('America/New_York', '00:00', '24:00'),
      '2026-11-01T00:00-04:00',
      1500,
      '2026-11-02T00:00-05:00',
    ],
    [
      'in a shift that loses an hour',
      daily('Europe/Berlin', '01:00', '04:00'),
      '2026-03-29T00:00+01:00',
      150,
      '2026-03-30T01:30+02:00',
    ],
    [
      'in a shift that gains an hour',
      daily('Europe/Berlin', '01:00', '04:00'),
      '2026-10-25T00:00+02:00',
      240,
      '2026-10-25T04:00+01:00',
    ],
    [
      'where the change skips midnight',
      daily('America/Santiago', '00:00', '24:00'),
      '2026-09-05T12:00-04:00',
      2880,
      '2026-09-07T13:00-03:00',
    ],
    ['at UTC+5:30', office('Asia/Kolkata'), '2026-06-05T11:00Z', 60, '2026-06-08T09:30+05:30'],
    ['over a lunch break', split, '2026-06-02T11:30Z', 60, '2026-06-02T13:30Z'],
    ['without counting an overlap twice', overlapping, '2026-06-02T09:00Z', 481, '2026-06-03T09:01Z'],
    ['in a night shift', nights, '2026-06-05T23:00Z', 180, '2026-06-06T02:00Z'],
    ['with no calendar', null, '2026-06-05T16:00Z', 2880, '2026-06-07T16:00Z'],
  ])('is right %s', (_name, calendar, start, minutes, end) => {
    expect(addBusinessMinutes(new Date(start), minutes, calendar)).toEqual(new Date(end));
  });

  it('adds up: two stretches end where their sum does', () => {
    const starts = fc.date({ min: new Date('2026-01-01'), max: new Date('2028-01-01'), noInvalidDate: true });
    const calendars = fc.constantFrom(
      berlin,
      newYork,
      split,
      overlapping,
      daily('Australia/Lord_Howe', '01:00', '05:00'),
    );
    const property = fc.property(starts, calendars, fc.nat(3000), fc.nat(3000), (start, calendar, a, b) => {
      expect(addBusinessMinutes(addBusinessMinutes(start, a, calendar), b, calendar)).toEqual(
        addBusinessMinutes(start, a + b, calendar),
      );
    });
    fc.assert(property, { seed: 3, numRuns: 200 });
  });
});

describe('an item’s schedule', () => {
  const friday = new Date('2026-06-05T16:45+02:00');

  it.each([null, berlin])('keeps an urgent Friday refund until well after Monday, by default', (calendar) => {
    const { expiresAt } = scheduleOf(queueSchema.parse({ name: 'Refunds', calendar }), 'urgent', friday);
    expect(expiresAt.getTime()).toBeGreaterThan(Date.parse('2026-06-10T00:00+02:00'));
  });

  it('counts warning, breach, the chain and expiry in business time', () => {
    const escalation = [{ afterMinutes: 360, personIds: [crypto.randomUUID()] }];
    const queue = queueSchema.parse({
      name: 'Refunds',
      calendar: berlin,
      escalation,
      expireAfterMinutes: 960,
    });
    expect(scheduleOf(queue, 'high', friday).alarms.map(({ kind, at }) => [kind, new Date(at)])).toEqual([
      ['warning', new Date('2026-06-08T10:15+02:00')],
      ['breach', new Date('2026-06-08T10:45+02:00')],
      ['escalation', new Date('2026-06-08T16:45+02:00')],
      ['expiry', new Date('2026-06-10T10:45+02:00')],
    ]);
  });
});
