import { z } from 'zod';
import { createKey, keySummarySchema, listKeys, newKeySchema, revokeKey } from '../../access/api-keys';
import { firstStepsSchema, readFirstSteps } from '../../insights/first-steps';
import { changeKey, keyTermsSchema } from '../../access/key-terms';
import { changePassword, passwordChangeSchema } from '../../access/local/sign-in';
import { describeCaller, meSchema } from '../../access/me';
import {
  changePerson,
  createPerson,
  listPeople,
  newPersonSchema,
  personChangeSchema,
  personSchema,
} from '../../access/people';
import { completeSetup, setupSchema } from '../../access/setup';
import {
  changeTeam,
  createTeam,
  listTeams,
  newTeamSchema,
  teamChangeSchema,
  teamSchema,
} from '../../access/teams';
import { byId, listOf, procedure, publicProcedure, rest, router } from '../trpc';
import { signInProcedures } from './sign-in';

export const accessRouter = router({
  ...signInProcedures,
  setup: publicProcedure.input(setupSchema).mutation(({ ctx, input }) => completeSetup(ctx.platform, input)),
  me: procedure
    .meta(rest('GET', '/me', 'Who the caller is'))
    .input(z.void())
    .output(meSchema)
    .query(({ ctx }) => describeCaller(ctx.caller)),
  firstSteps: procedure
    .meta(rest('GET', '/first-steps', 'What a new installation has set up so far'))
    .input(z.void())
    .output(firstStepsSchema)
    .query(({ ctx }) => readFirstSteps(ctx.caller)),
  changePassword: procedure
    .input(passwordChangeSchema)
    .mutation(({ ctx, input }) => changePassword(ctx.caller, input)),

  teams: procedure
    .meta(rest('GET', '/teams', 'List teams'))
    .input(z.void())
    .output(listOf(teamSchema))
    .query(async ({ ctx }) => ({ items: await listTeams(ctx.caller) })),
  createTeam: procedure
    .meta(rest('POST', '/teams', 'Create a team'))
    .input(newTeamSchema)
    .output(teamSchema)
    .mutation(({ ctx, input }) => createTeam(ctx.caller, input)),
  changeTeam: procedure
    .meta(rest('PATCH', '/teams/{id}', 'Rename a team, or set its use case'))
    .input(teamChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => changeTeam(ctx.caller, input)),

  people: procedure
    .meta(rest('GET', '/people', 'List people'))
    .input(z.void())
    .output(listOf(personSchema))
    .query(async ({ ctx }) => ({ items: await listPeople(ctx.caller) })),
  createPerson: procedure
    .meta(rest('POST', '/people', 'Create an account with a password'))
    .input(newPersonSchema)
    .output(byId)
    .mutation(({ ctx, input }) => createPerson(ctx.caller, input)),
  changePerson: procedure
    .meta(rest('PATCH', '/people/{id}', 'Change or disable an account'))
    .input(personChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => changePerson(ctx.caller, input)),

  keys: procedure
    .meta(rest('GET', '/keys', 'List API keys'))
    .input(z.void())
    .output(listOf(keySummarySchema))
    .query(async ({ ctx }) => ({ items: await listKeys(ctx.caller) })),
  createKey: procedure
    .meta(rest('POST', '/keys', 'Create an API key'))
    .input(newKeySchema)
    .output(byId.extend({ secret: z.string() }))
    .mutation(({ ctx, input }) => createKey(ctx.caller, input)),
  changeKey: procedure
    .meta(rest('PATCH', '/keys/{id}', 'Set a key’s use cases, and whether it may act for end users'))
    .input(keyTermsSchema.extend(byId.shape))
    .output(byId)
    .mutation(({ ctx, input }) => changeKey(ctx.caller, input)),
  revokeKey: procedure
    .meta(rest('DELETE', '/keys/{id}', 'Revoke an API key'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => revokeKey(ctx.caller, input.id)),
});
