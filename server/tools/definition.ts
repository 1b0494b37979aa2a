import type { Tier } from '../domain/capability';
import { MAX_NESTING, isDeeperThan, storable } from '../domain/json';
import { schemaProblem } from '../domain/contract';
import { outlineContract } from '../domain/contract-outline';
import { labelOf } from '../domain/fields';
import { definitionSchema, type Definition } from '../domain/tool';
import { canonicalJson, sha256 } from '../evidence/digest';

const MAX_DEFINITION_KB = 128;

/** By the name that their server calls them, tools as it lists them now. */
export type Listing = Map<string, { definition: Definition; digest: string }>;

/** A tool whose name could not be part of an id, or whose definition could not be shown, is left out. */
export function listingOf(tools: ({ name: string } & object)[]): Listing {
  const listing: Listing = new Map();
  for (const tool of tools) {
    const definition = definitionSchema.safeParse(tool).data;
    if (!definition || !/^[\w./-]{1,128}$/.test(tool.name) || isDeeperThan(definition, MAX_NESTING)) continue;
    const text = canonicalJson(definition);
    if (text.length <= MAX_DEFINITION_KB * 1024) listing.set(tool.name, { definition, digest: sha256(text) });
  }
  return listing;
}

export function titleOf(name: string, { title, annotations }: Definition): string {
  const given = title ?? (typeof annotations?.title === 'string' ? annotations.title : '');
  return storable(given.slice(0, 100)).trim() || labelOf(name);
}

export const descriptionOf = ({ description = '' }: Definition): string =>
  storable(description.slice(0, 4000)).trim();

/** Why a definition cannot be accepted, or null when it can. */
export function definitionProblem({ inputSchema, outputSchema }: Definition): string | null {
  const input = schemaProblem(inputSchema);
  if (input) return `Its input schema cannot be used: ${input}`;
  const output = outputSchema && schemaProblem(outputSchema);
  return output ? `Its output schema cannot be used: ${output}` : null;
}

/** What the server's own hints amount to. They are claims, so they only fill in the owner's form. */
export function claimsOf({ annotations = {} }: Definition): { riskTier: Tier; idempotent: boolean } {
  if (annotations.readOnlyHint === true) return { riskTier: 1, idempotent: true };
  return {
    riskTier: annotations.destructiveHint === false && annotations.openWorldHint === false ? 2 : 3,
    idempotent: annotations.idempotentHint === true,
  };
}

const PARTS: [string, keyof Definition][] = [
  ['Title', 'title'],
  ['Description', 'description'],
  ['Takes', 'inputSchema'],
  ['Gives', 'outputSchema'],
  ['Hints', 'annotations'],
];

/** Null is a part that is absent on that side. */
export function diffDefinitions(
  older: Definition | undefined,
  newer: Definition,
): { subject: string; before: string | null; after: string | null }[] {
  const show = (part: Definition[keyof Definition]): string | null =>
    typeof part === 'object' ? outlineContract(part) : (part ?? null);
  return PARTS.map(([subject, part]) => ({
    subject,
    before: show(older?.[part]),
    after: show(newer[part]),
  })).filter(({ before, after }) => before !== after);
}
