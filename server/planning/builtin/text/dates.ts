import { DateTime, Info, type DateTimeUnit } from 'luxon';

/** Whole days, both ends included. A single day has the same first and last. */
export interface Period {
  first: DateTime;
  last: DateTime;
  /** It could also be read as another day. */
  ambiguous?: boolean;
}

const MONTHS = Info.months('short', { locale: 'en' }).map((name) => name.toLowerCase());
const WEEKDAYS = Info.weekdays('long', { locale: 'en' }).map((name) => name.toLowerCase());
const MONTH =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const UNIT = '(day|week|month|quarter|qtr|year)';
const DAY = '(\\d{1,2})(?:st|nd|rd|th)?';
const NAMED_DAY = `(?:(?:${WEEKDAYS.join('|')}),? (?:the )?)?`;
const YEAR = '(?:,? (?:of )?(\\d{4}))?';
const COUNTS = [
  'one',
  'two',
  'three',
  'four',
  'five',
  'six',
  'seven',
  'eight',
  'nine',
  'ten',
  'eleven',
  'twelve',
];
const ORDINALS = ['first', 'second', 'third', 'fourth'];

const whole = (date: DateTime, unit: DateTimeUnit): Period => ({
  first: date.startOf(unit),
  last: date.endOf(unit),
});
const unitOf = (word = ''): DateTimeUnit => (word === 'qtr' ? 'quarter' : word) as DateTimeUnit;
const monthOf = (word = ''): number => MONTHS.indexOf(word.slice(0, 3)) + 1;

function dayOf(now: DateTime, year: string | undefined, month: number, day = ''): Period {
  const period = whole(DateTime.utc(Number(year ?? now.year), month, Number(day)), 'day');
  // With no year, a day that has passed may be next year's.
  return { ...period, ambiguous: !year && period.last < now };
}

/** A month or quarter with no year is the latest one that has begun. */
function latest(now: DateTime, year: string | undefined, month: number, unit: DateTimeUnit): Period {
  const start = DateTime.utc(Number(year ?? now.year), month);
  return whole(!year && start > now ? start.minus({ years: 1 }) : start, unit);
}

type Reader = (groups: (string | undefined)[], now: DateTime) => Period;

const FORMS: [string, Reader][] = [
  ['(\\d{4})-(\\d\\d)-(\\d\\d)', ([year, month, day], now) => dayOf(now, year, Number(month), day)],
  [
    '(\\d{1,2})/(\\d{1,2})/(\\d{4})',
    ([one, other, year], now) =>
      Number(one) > 12
        ? dayOf(now, year, Number(other), one)
        : {
            ...dayOf(now, year, Number(one), other),
            ambiguous: Number(other) <= 12 && Number(one) !== Number(other),
          },
  ],
  [
    `${NAMED_DAY}${MONTH} ${DAY}\\b${YEAR}`,
    ([month, day, year], now) => dayOf(now, year, monthOf(month), day),
  ],
  [
    `${NAMED_DAY}${DAY} (?:of )?${MONTH}${YEAR}`,
    ([day, month, year], now) => dayOf(now, year, monthOf(month), day),
  ],
  // "May" is a month only where a verb could not stand.
  [
    `(?:(?<=(?:in|of|for|since|from|to) )|(?!may(?! \\d)))${MONTH}${YEAR}`,
    ([month, year], now) => latest(now, year, monthOf(month), 'month'),
  ],
  [`q([1-4])${YEAR}`, ([quarter, year], now) => latest(now, year, Number(quarter) * 3 - 2, 'quarter')],
  [
    `(${ORDINALS.join('|')}) quarter${YEAR}`,
    ([ordinal = '', year], now) => latest(now, year, ORDINALS.indexOf(ordinal) * 3 + 1, 'quarter'),
  ],
  [
    `(?:last|past|previous) (\\d{1,3}|${COUNTS.join('|')}) ${UNIT}s?`,
    ([count = '', unit], now) => ({
      first: now.minus({ [unitOf(unit)]: Number(count) || COUNTS.indexOf(count) + 1 }),
      last: now,
    }),
  ],
  [`past (day|week|month|year)`, ([unit], now) => ({ first: now.minus({ [unitOf(unit)]: 1 }), last: now })],
  [
    `(last|previous|prior|past|this|current|next) ${UNIT}`,
    ([which = '', unit], now) => {
      const shift = which === 'next' ? 1 : ['this', 'current'].includes(which) ? 0 : -1;
      return whole(now.plus({ [unitOf(unit)]: shift }), unitOf(unit));
    },
  ],
  ['year[ -]to[ -]date|ytd', (_, now) => ({ first: now.startOf('year'), last: now })],
  [
    '(?:the )?day (?:(after) tomorrow|before yesterday)',
    ([after], now) => whole(now.plus({ days: after ? 2 : -2 }), 'day'),
  ],
  [
    '(yesterday|today|tomorrow)',
    ([word = ''], now) =>
      whole(now.plus({ days: ['yesterday', 'today', 'tomorrow'].indexOf(word) - 1 }), 'day'),
  ],
  [
    `(last )?(${WEEKDAYS.join('|')})`,
    ([past, name = ''], now) => {
      const ahead = (WEEKDAYS.indexOf(name) + 8 - now.weekday) % 7;
      return whole(now.plus({ days: past ? ahead - 7 : ahead }), 'day');
    },
  ],
  [
    '(?<=\\b(?:in|for|during|since|year|(?:all|end|start|rest|half|year|summer|winter) of) )((?:19|20)\\d\\d)(?! ?(?:dollars|usd|bucks))',
    ([year], now) => latest(now, year, 1, 'year'),
  ],
];

const READERS = FORMS.map(([source, read]) => ({ pattern: new RegExp(`(?:${source})\\b`, 'iy'), read }));

/** The date or period that is written at a position, and how many characters it takes. */
export function periodAt(
  text: string,
  position: number,
  now: DateTime,
): { period: Period; length: number } | null {
  for (const { pattern, read } of READERS) {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (!match) continue;
    const period = read(
      match.slice(1).map((group) => group?.toLowerCase()),
      now,
    );
    if (period.first.isValid) return { period, length: match[0].length };
  }
  return null;
}
