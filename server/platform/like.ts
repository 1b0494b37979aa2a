/** Prisma's `contains` and `startsWith` leave the wildcards of LIKE as they are. */
export const escapeLike = (text: string): string => text.replace(/[\\%_]/g, '\\$&');
