import { z } from 'zod';
import {
  invite,
  issueLink,
  linkTokenSchema,
  linkUseSchema,
  readLink,
  redeemLink,
} from '../../access/local/links';
import {
  endAllSessions,
  endSession,
  listSessions,
  sessionListSchema,
  sessionQuerySchema,
} from '../../access/manage-sessions';
import { emailSchema, inviteeSchema } from '../../access/people';
import {
  policyChangeSchema,
  policyPreviewSchema,
  previewPolicy,
  savePolicy,
  showPolicy,
} from '../../access/save-policy';
import {
  approveSsoRequest,
  connectionSchema,
  disconnect,
  dismissSsoRequest,
  listSsoRequests,
  ssoIdentityOf,
  ssoIdentitySchema,
  ssoRequestSchema,
} from '../../access/sso/connect';
import { signInProblems, ssoStatus, ssoStatusSchema } from '../../access/sso/status';
import { signInPolicySchema } from '../../domain/sign-in';
import { mailLink, requestReset, sentLinkSchema } from '../../notices/account-mail';
import { clientOf, proxyProblems } from '../proxy';
import { sessionTokenOf } from '../session-cookie';
import { byId, listOf, procedure, publicProcedure, rest, type Context } from '../trpc';

const endedSchema = z.object({ ended: z.int() });
const ownToken = ({ platform, request }: Context): Promise<string | null> =>
  sessionTokenOf(platform, request.headers.cookie);

/** Part of the access router. */
export const signInProcedures = {
  // A mutation, so that the token is in no address.
  readLink: publicProcedure
    .input(linkTokenSchema)
    .mutation(({ ctx, input }) => readLink(ctx.platform, input.token)),
  redeemLink: publicProcedure
    .input(linkUseSchema)
    .mutation(({ ctx, input }) => redeemLink(ctx.platform, input)),
  requestReset: publicProcedure
    .input(z.object({ email: emailSchema }))
    .mutation(({ ctx: { platform, request }, input }) =>
      requestReset(platform, input.email, clientOf(platform, request)),
    ),

  invite: procedure
    .meta(
      rest(
        'POST',
        '/people/invitations',
        'Create an account, and a link with which its owner chooses a password',
      ),
    )
    .input(inviteeSchema)
    .output(sentLinkSchema)
    .mutation(async ({ ctx, input }) => mailLink(ctx.platform, await invite(ctx.caller, input))),
  issueLink: procedure
    .meta(rest('POST', '/people/{id}/link', 'Make a password reset link, or a new invitation'))
    .input(byId)
    .output(sentLinkSchema)
    .mutation(async ({ ctx, input }) => mailLink(ctx.platform, await issueLink(ctx.caller, input.id))),

  sessions: procedure
    .meta(rest('GET', '/sessions', 'List sessions, the most lately used first'))
    .input(sessionQuerySchema)
    .output(sessionListSchema)
    .query(async ({ ctx, input }) => listSessions(ctx.caller, input, await ownToken(ctx))),
  endSession: procedure
    .meta(rest('DELETE', '/sessions/{id}', 'End a session'))
    .input(byId)
    .output(endedSchema)
    .mutation(({ ctx, input }) => endSession(ctx.caller, input.id)),
  endAllSessions: procedure
    .meta(rest('DELETE', '/people/{id}/sessions', 'End a person’s sessions, but for the caller’s own'))
    .input(byId)
    .output(endedSchema)
    .mutation(async ({ ctx, input }) => endAllSessions(ctx.caller, input.id, await ownToken(ctx))),

  policy: procedure
    .meta(rest('GET', '/sign-in/policy', 'The group mapping and the rules for signing in'))
    .input(z.void())
    .output(signInPolicySchema.extend({ version: z.int() }))
    .query(({ ctx }) => showPolicy(ctx.caller)),
  savePolicy: procedure
    .meta(rest('PUT', '/sign-in/policy', 'Replace the policy, and apply its mapping to everyone'))
    .input(policyChangeSchema)
    .output(z.object({ version: z.int(), changed: z.int() }))
    .mutation(({ ctx, input }) => savePolicy(ctx.caller, input)),
  previewPolicy: procedure
    .meta(rest('POST', '/sign-in/policy/preview', 'Whose roles or teams a policy would change'))
    .input(policyChangeSchema)
    .output(policyPreviewSchema)
    .mutation(({ ctx, input }) => previewPolicy(ctx.caller, input)),
  provider: procedure
    .meta(rest('GET', '/sign-in/provider', 'The identity provider, and the groups that it has sent'))
    .input(z.void())
    .output(ssoStatusSchema)
    .query(({ ctx }) => ssoStatus(ctx.caller)),
  problems: procedure
    .meta(rest('GET', '/sign-in/problems', 'Try the identity provider, and check the proxy and the mapping'))
    .input(z.void())
    .output(listOf(z.string()))
    .query(async ({ ctx }) => ({
      items: [...(await signInProblems(ctx.caller)), ...proxyProblems(ctx.platform, ctx.request)],
    })),

  ssoRequests: procedure
    .meta(
      rest(
        'GET',
        '/sign-in/requests',
        'People from the provider who gave the address of an existing account',
      ),
    )
    .input(z.void())
    .output(listOf(ssoRequestSchema))
    .query(async ({ ctx }) => ({ items: await listSsoRequests(ctx.caller) })),
  approveSsoRequest: procedure
    .meta(rest('POST', '/sign-in/requests/{id}/approve', 'Connect the account to that identity'))
    .input(connectionSchema)
    .output(byId)
    .mutation(({ ctx, input }) => approveSsoRequest(ctx.caller, input)),
  dismissSsoRequest: procedure
    .meta(rest('DELETE', '/sign-in/requests/{id}', 'Leave the account as it is'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => dismissSsoRequest(ctx.caller, input.id)),
  ssoIdentity: procedure
    .meta(rest('GET', '/people/{id}/sso', 'Who a person is at the provider, and their groups'))
    .input(z.object({ id: z.uuid() }))
    .output(ssoIdentitySchema)
    .query(({ ctx, input }) => ssoIdentityOf(ctx.caller, input.id)),
  disconnect: procedure
    .meta(rest('DELETE', '/people/{id}/sso', 'Make a local account of one that uses single sign-on'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => disconnect(ctx.caller, input.id)),
};
