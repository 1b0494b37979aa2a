import { z } from 'zod';
import { Prisma } from '../platform/generated/client';

/** A place in a list that is ordered by a time and then an id. */
export const cursorSchema = z
  .string()
  .regex(/^\d{1,14}_[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/, 'is not a cursor from this list');

export const pageSchema = z.object({
  cursor: cursorSchema.nullish(),
  limit: z.int().min(1).max(200).default(50),
});

export function cursorSql(cursor: string): Prisma.Sql {
  const [time, id] = cursor.split('_');
  return Prisma.sql`(${new Date(Number(time))}::timestamptz, ${id}::uuid)`;
}

/** Splits `limit + 1` rows into a page and the cursor of the next. */
export function paged<T extends { id: string }>(
  rows: T[],
  limit: number,
  timeOf: (row: T) => Date,
): { page: T[]; nextCursor: string | null } {
  const page = rows.slice(0, limit);
  const last = rows.length > limit ? page.at(-1) : undefined;
  return { page, nextCursor: last ? `${timeOf(last).getTime()}_${last.id}` : null };
}

/** A condition that holds only where its value was given. */
export function given<T>(value: T | null | undefined, condition: (value: T) => Prisma.Sql): Prisma.Sql {
  return value === undefined || value === null ? Prisma.sql`TRUE` : condition(value);
}
