import { AgentCard } from '@a2a-js/sdk';
import { z } from 'zod';
import { SCHEMAS_EXTENSION, SIGNALBOX_EXTENSION, type Claims } from '../../../server/a2a/extension';
import type { ExampleAgent, Skill } from '../agents/agent';

export const TIMEOUT_MS = 5000;

export const mediaTypeOf = (skill: Skill, side: 'input' | 'output'): string =>
  `application/vnd.example.${skill.id}.${side}+json`;

function claimsOf({ tier, priceUsd }: Skill): Claims {
  return { riskTier: tier ?? 1, idempotent: !tier, costUsd: priceUsd, timeoutMs: TIMEOUT_MS };
}

function contractOf(skill: Skill, side: 'input' | 'output'): Record<string, unknown> {
  return z.toJSONSchema(skill[side], {
    io: 'input',
    // Zod spells each format out as a long pattern too, which only clutters a card.
    override: ({ jsonSchema }) => void (jsonSchema.format && delete jsonSchema.pattern),
  });
}

export function cardOf(agent: ExampleAgent, url: string): AgentCard {
  const { name, description, version, team, skills } = agent;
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
    provider: { organization: team, url },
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
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: skills.map((skill) => ({
      ...skill,
      inputModes: [mediaTypeOf(skill, 'input'), 'text/plain'],
      outputModes: [mediaTypeOf(skill, 'output'), 'text/plain'],
    })),
  });
}
