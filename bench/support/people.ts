import { randomUUID } from 'node:crypto';
import type { Caller } from '../../server/access/caller';
import { loadPrincipal } from '../../server/access/principals';
import type { Role } from '../../server/domain/roles';
import type { Installation } from './installation';

/** A new person in the admin's team. They have no password, as hashing one for each would take longer than their work. */
export async function addPerson(
  { platform, admin }: Installation,
  roles: Role[],
  useCaseKeys: string[] = [],
): Promise<Caller> {
  const { id } = await platform.db.principal.create({
    data: {
      kind: 'person',
      name: roles.join(),
      email: `${randomUUID()}@example.com`,
      teamId: admin.principal.teamId,
      roles,
      useCaseKeys,
    },
  });
  const principal = await loadPrincipal(platform.db, id);
  if (!principal) throw new Error('The person was not made.');
  return { platform, principal };
}
