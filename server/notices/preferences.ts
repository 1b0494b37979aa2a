import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { command } from '../access/command';
import { principalStream } from '../access/principals';
import { mailSettings } from './mail';

export const preferencesSchema = z.object({
  email: z.boolean(),
  /** False until an operator sets a mail server. */
  emailAvailable: z.boolean(),
});
type Preferences = z.infer<typeof preferencesSchema>;

export async function readPreferences(caller: Caller): Promise<Preferences> {
  demand(caller, 'self.manage');
  const row = await caller.platform.db.noticePreference.findUnique({
    where: { personId: caller.principal.id },
  });
  return { email: row?.email ?? true, emailAvailable: mailSettings(caller.platform) !== null };
}

export function savePreferences(caller: Caller, { email }: { email: boolean }): Promise<Preferences> {
  const personId = caller.principal.id;
  return command(caller, 'self.manage', async (tx) => {
    await tx.db.noticePreference.upsert({
      where: { personId },
      create: { personId, email },
      update: { email },
    });
    return {
      result: { email, emailAvailable: mailSettings(caller.platform) !== null },
      event: await tx.record(principalStream(personId), { type: 'person.notices_changed', data: { email } }),
    };
  });
}
