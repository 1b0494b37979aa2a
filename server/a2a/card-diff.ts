import { z } from 'zod';
import { outlineContract } from '../domain/contract-outline';
import { formatUsd } from '../domain/money';
import type { Card, CardSkill } from './card';

/** One difference between two cards, ready to show. Null is a thing that is absent on that side. */
export const changeSchema = z.object({
  kind: z.enum(['description', 'version', 'endpoint', 'key', 'skill']),
  subject: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
});
export type Change = z.infer<typeof changeSchema>;

type Shown<T> = (holder: T) => string | number | null | undefined;

const CARD_FIELDS: [Change['kind'], string, Shown<Card>][] = [
  ['description', 'Name', (card) => card.name],
  ['description', 'Description', (card) => card.description],
  ['description', 'Streams', (card) => (card.streaming ? 'Yes' : 'No')],
  ['description', 'Pushes updates', (card) => (card.push ? 'Yes' : 'No')],
  ['version', 'Version', (card) => card.version],
  ['endpoint', 'Endpoint', (card) => card.endpoint],
  ['endpoint', 'Protocol', (card) => `A2A ${card.protocolVersion} over ${card.transport}`],
  ['endpoint', 'Tenant', (card) => card.tenant],
  ['key', 'Signing key', ({ signedBy }) => signedBy && `${signedBy.kid} (${signedBy.thumbprint})`],
  ['key', 'Credentials asked for', (card) => card.security.join(', ')],
];

const SKILL_FIELDS: [string, Shown<CardSkill>][] = [
  ['name', (skill) => skill.name],
  ['description', (skill) => skill.description],
  ['tags', (skill) => skill.tags.toSorted().join(', ')],
  ['examples', (skill) => skill.examples.toSorted().join('\n')],
  ['input contract', ({ inputSchema }) => inputSchema && outlineContract(inputSchema)],
  ['output contract', ({ outputSchema }) => outputSchema && outlineContract(outputSchema)],
  ['input media type', (skill) => skill.inputMediaType],
  ['output media type', (skill) => skill.outputMediaType],
  ['claimed tier', ({ claims }) => claims.riskTier],
  [
    'claims to be safe to retry',
    ({ claims }) => (claims.idempotent === undefined ? null : claims.idempotent ? 'Yes' : 'No'),
  ],
  ['price', ({ claims }) => (claims.costUsd === undefined ? null : formatUsd(claims.costUsd))],
  ['time-out', ({ claims }) => claims.timeoutMs && `${claims.timeoutMs} ms`],
];

function compare<T>(
  kind: Change['kind'],
  subject: string,
  show: Shown<T>,
  older: T | undefined,
  newer: T | undefined,
): Change[] {
  const [before = null, after = null] = [older, newer].map(
    (side) => String((side && show(side)) ?? '') || null,
  );
  return before === after ? [] : [{ kind, subject, before, after }];
}

export function diffCards(older: Card, newer: Card): Change[] {
  const changes = CARD_FIELDS.flatMap(([kind, subject, show]) => compare(kind, subject, show, older, newer));
  for (const skill of newer.skills) {
    const earlier = older.skills.find(({ id }) => id === skill.id);
    const label = `${earlier ? 'Skill' : 'New skill'} ${skill.id}`;
    changes.push(
      ...SKILL_FIELDS.flatMap(([name, show]) => compare('skill', `${label}: ${name}`, show, earlier, skill)),
    );
  }
  for (const { id, name } of older.skills) {
    if (!newer.skills.some((skill) => skill.id === id))
      changes.push({ kind: 'skill', subject: `Removed skill ${id}`, before: name, after: null });
  }
  return changes;
}
