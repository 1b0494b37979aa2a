import { z } from 'zod';
import { DAY_MS } from './durations';
import { plainText } from './json';

const MB = 1024 * 1024;
const MAX_FILE_BYTES = 20 * MB;
export const DOCUMENT_FORMATS = ['markdown', 'text', 'html', 'pdf'] as const;
export type DocumentFormat = (typeof DOCUMENT_FORMATS)[number];

/** Null for a file that is small enough. The console asks too, so that it need not send the file to find out. */
export function sizeProblem(bytes: number): string | null {
  if (bytes <= MAX_FILE_BYTES) return null;
  return `The file is too large: ${Math.ceil((10 * bytes) / MB) / 10} MB, and the limit is ${MAX_FILE_BYTES / MB} MB. Split it into parts.`;
}

/** The day of a moment in UTC. Days in this form compare as text. */
export const dayOf = (moment: Date | number): string => new Date(moment).toISOString().slice(0, 10);
export const daysAfter = (day: string, days: number): string => dayOf(Date.parse(day) + days * DAY_MS);

export const daySchema = z.iso.date('must be a date written as YYYY-MM-DD');
export const documentKeySchema = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u, 'must be up to 100 letters, digits, dots and dashes');

/** Its page in the console. */
export const documentPath = (key: string): string => `/knowledge/documents/${encodeURIComponent(key)}`;

/** What governs a document, and can be changed. */
export const documentTermsSchema = z.object({
  /** A person's id or e-mail address. */
  owner: plainText(320).min(1),
  domain: plainText(100).min(1),
  effectiveOn: daySchema,
  /** The first day on which it is no longer served. */
  expiresOn: daySchema.nullable(),
  reviewEveryDays: z.int().min(1).max(3650).nullable(),
  supersedes: z.array(documentKeySchema).max(50),
});

/** What can be said of a document as it is imported. */
export const documentFieldsSchema = documentTermsSchema
  .extend({
    id: documentKeySchema,
    title: plainText(300).min(1),
    /** Other words that people search for it by. */
    keywords: z.array(plainText(100)).max(50),
    reviewedOn: daySchema,
  })
  .partial();
export type DocumentFields = z.infer<typeof documentFieldsSchema>;

export const importedSchema = z.object({
  name: z.string(),
  outcome: z.enum(['imported', 'unchanged', 'updated', 'failed']),
  id: z.string().nullable(),
  cause: z
    .enum(['too_large', 'unreadable', 'scanned', 'empty', 'invalid', 'taken', 'unknown_document'])
    .nullable(),
  /** Why it failed, or what to check in one that did not. */
  message: z.string().nullable(),
});
export type Imported = z.infer<typeof importedSchema>;

/** Imports a batch in turn. A file that supersedes a later one of the batch is tried again after it. */
export async function importInTurn<File>(
  files: File[],
  importOne: (file: File) => Promise<Imported>,
): Promise<Imported[]> {
  const results: Imported[] = [];
  for (let todo = [...files.entries()]; ;) {
    for (const [index, file] of todo) results[index] = await importOne(file);
    const waiting = todo.filter(([index]) => results[index]?.cause === 'unknown_document');
    if (waiting.length === 0 || waiting.length === todo.length) return results;
    todo = waiting;
  }
}

export const standingSchema = z.enum(['valid', 'future', 'expired', 'superseded', 'withdrawn']);
export type Standing = z.infer<typeof standingSchema>;

interface Dated {
  effectiveOn: string;
  expiresOn: string | null;
  supersededOn: string | null;
  withdrawnAt: Date | null;
}

/** A withdrawn document was wrong all along, so it is not valid as of an earlier day either. */
export function standingOf(document: Dated, day: string): Standing {
  const over = (end: string | null): boolean => end !== null && end <= day;
  if (document.withdrawnAt) return 'withdrawn';
  if (over(document.supersededOn)) return 'superseded';
  if (over(document.expiresOn)) return 'expired';
  return document.effectiveOn > day ? 'future' : 'valid';
}

/** Each completes a sentence about a document. */
export const NOT_VALID = {
  future: 'is not in effect yet',
  expired: 'has expired',
  superseded: 'has been superseded',
  withdrawn: 'has been withdrawn',
};

export const withdrawalReasonSchema = z.enum(['wrong', 'tampered', 'confidential', 'obsolete']);
export const WITHDRAWAL_REASONS = {
  wrong: 'It is wrong',
  tampered: 'It was tampered with',
  confidential: 'It must not be shared',
  obsolete: 'It no longer applies',
} as const;

export const knowledgePolicySchema = z.strictObject({
  /** Refuses a tier 3 action unless a document that it rests on is valid at the moment of execution. */
  requireValidSource: z.boolean().default(false),
});

export const MEMORY_BASES = {
  consent: 'Consent',
  contract: 'Contract',
  legitimate_interest: 'Legitimate interest',
  legal_obligation: 'Legal obligation',
} as const;
export const memoryBasisSchema = z.enum(['consent', 'contract', 'legitimate_interest', 'legal_obligation']);

/** The basis is the organisation's to state, so no agent chooses it. */
export const memoryPolicySchema = z.strictObject({
  basis: memoryBasisSchema,
  /** The longest that an item is kept. */
  days: z.int().min(1).max(3650).default(90),
});
