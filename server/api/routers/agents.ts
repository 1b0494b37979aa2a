import { z } from 'zod';
import { healthSchema, vitalsSchema } from '../../domain/agent-health';
import { agentDetailSchema } from '../../registry/read/detail';
import { announceAgent, announcedSchema, announcementSchema } from '../../registry/cards/announce';
import {
  agentUpdateSchema,
  setVersionStatus,
  updateAgent,
  versionChangeSchema,
} from '../../registry/change/agent';
import { credentialChangeSchema, removeCredential, setCredential } from '../../registry/change/credential';
import {
  addInstance,
  newInstanceSchema,
  readmitInstance,
  removeInstance,
} from '../../registry/change/instance';
import { skillChangeSchema, updateSkill } from '../../registry/change/skill';
import { changeDecisionSchema, decideChange } from '../../registry/cards/decide-change';
import { getAgent } from '../../registry/read/get';
import { recordHeartbeat } from '../../registry/health/vitals';
import { agentHistory, historyQuerySchema, historySchema } from '../../registry/read/history';
import { agentIdentitySchema, getAgentIdentity, setAgentIdentity } from '../../registry/change/identity';
import { cardSourceSchema, registrationSchema } from '../../registry/inputs';
import { inspectCard, inspectionSchema } from '../../registry/cards/inspect';
import { getSimilarSkills, similarSchema } from '../../registry/read/similar';
import { agentListSchema, agentQuerySchema, listAgents } from '../../registry/read/list';
import { refreshAgent, refreshOutcomeSchema } from '../../registry/cards/refresh';
import { registerAgent, registeredSchema } from '../../registry/cards/register';
import { createRegistrationKey, registrationKeySchema } from '../../registry/cards/registration-key';
import { changeTrust, getTrust, trustChangeSchema, trustSchema } from '../../registry/change/trust';
import { byId, listOf, procedure, rest, router } from '../trpc';

const byInstance = byId.extend({ instanceId: z.uuid() });

export const agentsRouter = router({
  register: procedure
    .meta(rest('POST', '/agents', 'Register an agent, or a new version of one'))
    .input(registrationSchema)
    .output(registeredSchema)
    .mutation(({ ctx, input }) => registerAgent(ctx.caller, input)),
  inspect: procedure
    .meta(rest('POST', '/agents/inspect', 'Read a card, with advice and near-duplicates, and change nothing'))
    .input(cardSourceSchema)
    .output(inspectionSchema)
    .mutation(({ ctx, input }) => inspectCard(ctx.caller, input)),
  announce: procedure
    .meta(rest('POST', '/agents/announce', 'Register the calling agent, with its team’s registration key'))
    .input(announcementSchema)
    .output(announcedSchema)
    .mutation(({ ctx, input }) => announceAgent(ctx.caller, input)),
  createRegistrationKey: procedure
    .meta(
      rest('POST', '/agents/registration-keys', 'Make a key with which a team’s agents register themselves'),
    )
    .input(registrationKeySchema)
    .output(z.object({ id: z.string(), secret: z.string() }))
    .mutation(({ ctx, input }) => createRegistrationKey(ctx.caller, input)),

  list: procedure
    .meta(rest('GET', '/agents', 'List agents with their health'))
    .input(agentQuerySchema)
    .output(agentListSchema)
    .query(({ ctx, input }) => listAgents(ctx.caller, input)),
  get: procedure
    .meta(rest('GET', '/agents/{id}', 'Get an agent with its versions, skills and instances'))
    .input(byId)
    .output(agentDetailSchema)
    .query(({ ctx, input }) => getAgent(ctx.caller, input.id)),
  history: procedure
    .meta(
      rest('GET', '/agents/{id}/history', 'List the moves of an agent’s breakers, or the changes made to it'),
    )
    .input(historyQuerySchema)
    .output(historySchema)
    .query(({ ctx, input }) => agentHistory(ctx.caller, input)),
  update: procedure
    .meta(rest('PATCH', '/agents/{id}', 'Change an agent’s owner, audience or data domains'))
    .input(agentUpdateSchema)
    .output(byId)
    .mutation(({ ctx, input }) => updateAgent(ctx.caller, input)),
  setStatus: procedure
    .meta(rest('POST', '/agents/{id}/status', 'Deprecate, retire or restore a version, or the whole agent'))
    .input(versionChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => setVersionStatus(ctx.caller, input)),
  refresh: procedure
    .meta(rest('POST', '/agents/{id}/refresh', 'Read an agent’s cards again now'))
    .input(byId)
    .output(listOf(z.object({ versionId: z.string(), outcome: refreshOutcomeSchema })))
    .mutation(async ({ ctx, input }) => ({ items: await refreshAgent(ctx.caller, input.id) })),
  decideChange: procedure
    .meta(rest('POST', '/agents/{id}/change', 'Accept or decline a changed card'))
    .input(changeDecisionSchema)
    .output(byId)
    .mutation(({ ctx, input }) => decideChange(ctx.caller, input)),

  updateSkill: procedure
    .meta(rest('PATCH', '/agents/{id}/skills/{capabilityId}', 'Set a skill’s terms, contract or family'))
    .input(skillChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => updateSkill(ctx.caller, input)),
  similar: procedure
    .meta(rest('GET', '/agents/{id}/skills/{capabilityId}/similar', 'List a skill’s near-duplicates'))
    .input(byId.extend({ capabilityId: z.uuid() }))
    .output(listOf(similarSchema))
    .query(async ({ ctx, input }) => ({
      items: await getSimilarSkills(ctx.caller, input.id, input.capabilityId),
    })),

  setCredential: procedure
    .meta(rest('PUT', '/agents/{id}/credentials', 'Set an agent’s credential for one origin'))
    .input(credentialChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => setCredential(ctx.caller, input)),
  removeCredential: procedure
    .meta(rest('DELETE', '/agents/{id}/credentials/{credentialId}', 'Remove a credential'))
    .input(byId.extend({ credentialId: z.uuid() }))
    .output(byId)
    .mutation(({ ctx, input }) => removeCredential(ctx.caller, input.id, input.credentialId)),

  identity: procedure
    .meta(rest('GET', '/agents/{id}/identity', 'Read whether an agent is told whom each call is for'))
    .input(byId)
    .output(agentIdentitySchema)
    .query(({ ctx, input }) => getAgentIdentity(ctx.caller, input.id)),
  setIdentity: procedure
    .meta(
      rest(
        'PUT',
        '/agents/{id}/identity',
        'Give an agent identity tokens, and audiences to exchange them for',
      ),
    )
    .input(agentIdentitySchema)
    .output(byId)
    .mutation(({ ctx, input }) => setAgentIdentity(ctx.caller, input)),

  addInstance: procedure
    .meta(rest('POST', '/agents/{id}/instances', 'Add an instance to a version'))
    .input(newInstanceSchema)
    .output(byId)
    .mutation(({ ctx, input }) => addInstance(ctx.caller, input)),
  removeInstance: procedure
    .meta(rest('DELETE', '/agents/{id}/instances/{instanceId}', 'Remove an instance'))
    .input(byInstance)
    .output(byId)
    .mutation(({ ctx, input }) => removeInstance(ctx.caller, input.id, input.instanceId)),
  readmit: procedure
    .meta(rest('POST', '/agents/{id}/instances/{instanceId}/readmit', 'Put an open instance on trial now'))
    .input(byInstance)
    .output(byId)
    .mutation(({ ctx, input }) => readmitInstance(ctx.caller, input.id, input.instanceId)),
  heartbeat: procedure
    .meta(rest('POST', '/agents/{id}/instances/{instanceId}/heartbeat', 'Report an instance’s vitals'))
    .input(byInstance.extend(vitalsSchema.shape))
    .output(z.object({ state: healthSchema }))
    .mutation(({ ctx, input: { id, instanceId, ...vitals } }) =>
      recordHeartbeat(ctx.caller, id, instanceId, vitals),
    ),

  trust: procedure
    .meta(
      rest(
        'GET',
        '/teams/{teamId}/card-trust',
        'Get a team’s pinned keys, and whether it requires signed cards',
      ),
    )
    .input(z.object({ teamId: z.uuid() }))
    .output(trustSchema)
    .query(({ ctx, input }) => getTrust(ctx.caller, input.teamId)),
  changeTrust: procedure
    .meta(rest('PATCH', '/teams/{teamId}/card-trust', 'Pin or unpin a key, or require signed cards'))
    .input(trustChangeSchema)
    .output(trustSchema)
    .mutation(({ ctx, input }) => changeTrust(ctx.caller, input)),
});
