import type { BoundaryKey } from '../../../server/domain/boundary';
import { boundarySchema, saveBoundary } from '../../../server/operations/boundaries';
import type { Platform } from '../../../server/platform/platform';
import type { Company } from '../company';
import { adminOf } from './people';

/** The accounts that are each boundary's runtime owner and decision owner. */
const OWNERS: Record<BoundaryKey, [string, string]> = {
  orchestration: ['operator', 'admin'],
  gateway: ['operator', 'admin'],
  tools: ['operator', 'owner'],
  knowledge: ['owner', 'lead'],
  review: ['lead', 'admin'],
  evidence: ['operator', 'admin'],
};

/** Only once, so that a restart keeps what a person has made of them. */
export async function installOwners(platform: Platform, company: Company): Promise<void> {
  if (await platform.db.boundary.findFirst()) return;
  const admin = await adminOf(platform, company);
  const idOf = (account: string): string | undefined =>
    company.signIns.find(({ key }) => key === account)?.id;
  for (const [key, [runtime, decision]] of Object.entries(OWNERS)) {
    const owners = {
      runtimeOwnerId: idOf(runtime),
      decisionOwnerId: idOf(decision),
      evidenceOwnerId: idOf('auditor'),
    };
    await saveBoundary(admin, boundarySchema.parse({ key, ...owners }));
  }
}
