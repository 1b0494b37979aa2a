import { AgentCard } from '@a2a-js/sdk';
import { z } from 'zod';
import { SCHEMAS_EXTENSION, SIGNALBOX_EXTENSION, type Claims } from '../a2a/extension';
import type { Agent, Skill } from './agent';

export const mediaTypeOf = (skill: Skill, side: 'input' | 'output'): string =>
  `application/vnd.signalbox.${skill.id}.${side}+json`;

function claimsOf({ riskTier, idempotent, costUsd, timeoutMs }: Skill): Claims {
  return { riskTier, idempotent, costUsd, timeoutMs };
}

function contractOf(skill: Skill, side: 'input' | 'output'): Record<string, unknown> {
  return z.toJSONSchema(skill[side], {
    io: 'input',
    // Zod spells each format out as a long pattern too, which only clutters a card.
    override: ({ jsonSchema }) => void (jsonSchema.format && delete jsonSchema.pattern),
  });
}

/** Throws for an agent that no card can describe. */
export function cardOf(agent: Agent, url: string, needsToken: boolean): AgentCard {
  const { name, description, version = '1.0.0', organization, skills } = agent;
  if (skills.length === 0 || new Set(skills.map(({ id }) => id.toLowerCase())).size < skills.length)
    throw new Error('An agent needs at least one skill, and each skill an id of its own.');
  const schemas = skills.flatMap((skill) =>
    (['input', 'output'] as const).map((side) => ({
      mediaType: mediaTypeOf(skill, side),
      schema: contractOf(skill, side),
    })),
  );
  return AgentCard.fromJSON({
    name,
    description,
    version,
    provider: organization && { organization, url },
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {
      extensions: [
        { uri: SCHEMAS_EXTENSION, params: { schemas } },
        {
          uri: SIGNALBOX_EXTENSION,
          params: { skills: Object.fromEntries(skills.map((skill) => [skill.id, claimsOf(skill)])) },
        },
      ],
    },
    ...(needsToken && {
      securitySchemes: { token: { httpAuthSecurityScheme: { scheme: 'bearer' } } },
      securityRequirements: [{ schemes: { token: { list: [] } } }],
    }),
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: skills.map((skill) => ({
      ...skill,
      name: skill.name ?? skill.id,
      inputModes: [mediaTypeOf(skill, 'input'), 'text/plain'],
      outputModes: [mediaTypeOf(skill, 'output'), 'text/plain'],
    })),
  });
}
