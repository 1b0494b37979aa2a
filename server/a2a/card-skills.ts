import { schemaProblem } from '../domain/contract';
import { Refusal } from '../domain/errors';
import { isJsonObject, type JsonObject } from '../domain/json';
import { MAX_SKILLS, type CardSkill } from './card';
import { field, textOf, textsOf, type Warn } from './card-json';
import { objectsIn } from './decode';
import { claimsSchema, SCHEMAS_EXTENSION, SIGNALBOX_EXTENSION, type Claims } from './extension';

interface Contract {
  schema: JsonObject;
  mediaType: string;
}

const slugOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');

export function extensionsOf(raw: JsonObject): JsonObject[] {
  return objectsIn(field(raw.capabilities, 'extensions'));
}

function paramOf(raw: JsonObject, uri: string, name: string): unknown {
  return field(extensionsOf(raw).find((extension) => extension.uri === uri)?.params, name);
}

export function schemaEntriesOf(raw: JsonObject): JsonObject[] {
  return objectsIn(paramOf(raw, SCHEMAS_EXTENSION, 'schemas')).slice(0, 2 * MAX_SKILLS);
}

const mediaKey = (mediaType: string): string => mediaType.toLowerCase().replace(/\s/g, '');

function readContracts(raw: JsonObject, warn: Warn): Map<string, Contract> {
  const contracts = new Map<string, Contract>();
  for (const entry of schemaEntriesOf(raw)) {
    const mediaType = textOf(field(entry, 'mediaType'), 200);
    const { schema } = entry;
    const absence = entry.url ? 'it is a link that has not been followed' : 'it is not a JSON Schema object';
    const problem = isJsonObject(schema) ? schemaProblem(schema) : absence;
    if (problem) warn(`The schema for ${mediaType} is not used as a contract: ${problem}.`);
    else if (isJsonObject(schema)) contracts.set(mediaKey(mediaType), { schema, mediaType });
  }
  return contracts;
}

function readClaims(said: unknown, id: string, warn: Warn): Claims {
  const parsed = claimsSchema.safeParse(said ?? {});
  if (parsed.success) return parsed.data;
  const names = parsed.error.issues.map((issue) => issue.path.join('.') || 'claims').join(', ');
  warn(`What the card claims about skill “${id}” is ignored, because of its ${names}.`);
  return {};
}

function entriesOf({ skills }: JsonObject, warn: Warn): JsonObject[] {
  if (isJsonObject(skills)) {
    warn('The skills are an object, and are read as a list with its keys for ids.');
    return Object.entries(skills).map(([id, skill]) => ({
      id,
      ...(isJsonObject(skill) ? skill : { description: skill }),
    }));
  }
  if (!Array.isArray(skills)) return [];
  return skills.map((skill: unknown) => (isJsonObject(skill) ? skill : { name: skill }));
}

export function readSkills(
  raw: JsonObject,
  agent: { name: string; description: string },
  warn: Warn,
): CardSkill[] {
  const entries = entriesOf(raw, warn);
  if (entries.length > MAX_SKILLS)
    throw new Refusal('too_large', `The card has ${entries.length} skills, and the limit is ${MAX_SKILLS}.`);
  const contracts = readContracts(raw, warn);
  const claims = paramOf(raw, SIGNALBOX_EXTENSION, 'skills');
  const contractOf = (modes: unknown): Contract | undefined =>
    textsOf(modes, 200)
      .map((mode) => contracts.get(mediaKey(mode)))
      .find(Boolean);
  const skills = new Map<string, CardSkill>();

  function add(entry: JsonObject): void {
    const name = textOf(entry.name, 200);
    const id = textOf(entry.id, 200) || slugOf(name);
    if (!id) return warn('A skill with neither id nor name is left out.');
    if (skills.has(id)) return warn(`A second skill with the id “${id}” is left out.`);
    if (!textOf(entry.id)) warn(`Skill “${name}” has no id, and is given “${id}”.`);
    const description = textOf(entry.description);
    if (!description) warn(`Skill “${id}” has no description, so the agent’s own is used.`);
    const modes = (own: string, shared: string): unknown =>
      textsOf(field(entry, own), 200).length > 0 ? field(entry, own) : field(raw, shared);
    const input = contractOf(modes('inputModes', 'defaultInputModes'));
    const output = contractOf(modes('outputModes', 'defaultOutputModes'));
    skills.set(id, {
      id,
      name: name || id,
      description: description || agent.description,
      tags: textsOf(entry.tags, 100),
      examples: textsOf(entry.examples, 1000),
      inputSchema: input?.schema ?? null,
      outputSchema: output?.schema ?? null,
      inputMediaType: input?.mediaType ?? null,
      outputMediaType: output?.mediaType ?? null,
      claims: readClaims(isJsonObject(claims) && Object.hasOwn(claims, id) ? claims[id] : null, id, warn),
    });
  }

  entries.forEach(add);
  if (skills.size === 0) {
    warn('The card lists no skills, so the whole agent counts as one.');
    add({
      id: slugOf(agent.name) || 'default',
      name: agent.name,
      description: agent.description || agent.name,
    });
  }
  return [...skills.values()];
}
