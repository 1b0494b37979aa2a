import { z } from 'zod';

// PostgreSQL has no year 0, and the year 10000 is written in a way that it cannot read.
const [FIRST, LAST] = [Date.parse('0001-01-01T00:00:00Z'), Date.parse('9999-12-31T23:59:59.999Z')];

/** A time that a caller gives, with the offset of any real time zone. */
export const instantSchema = z.iso
  .datetime({ offset: true, abort: true })
  .refine((text) => !/[+-](1[5-9]|2\d):\d\d$/.test(text), 'must have an offset of less than 15 hours')
  .refine((text) => Date.parse(text) >= FIRST && Date.parse(text) <= LAST, 'must be in the years 1 to 9999');

/** The first or last day of a report. There is room around it, as a report reaches to the days before and after. */
export const reportDaySchema = z.iso
  .date({ abort: true })
  .refine((day) => day >= '1000' && day < '9999', 'must be in the years 1000 to 9998');
