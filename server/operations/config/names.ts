import type { Db } from '../../platform/database';

export type Path = (string | number)[];

/** A fault at a place inside one item of a file. */
export class Misplaced extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

/** Turns one kind of thing's ids into what a file calls them, and back. */
export interface Directory {
  nameOf(id: string): string;
  idOf(name: string, path: Path): string;
}
export type Names = Record<'team' | 'person' | 'agent' | 'tool' | 'upstream', Directory>;

const folded = (name: string): string => name.normalize('NFKC').toLowerCase();

/** Each thing has its names from the plainest on, and a file gets the first that means nothing else. */
function directory(noun: string, things: { id: string; names: string[] }[]): Directory {
  const [exact, loose] = [new Map<string, Set<string>>(), new Map<string, Set<string>>()];
  const namesById = new Map(things.map(({ id, names }) => [id, [...names, id]]));
  for (const [id, names] of namesById) {
    for (const name of names) {
      exact.set(name, (exact.get(name) ?? new Set<string>()).add(id));
      loose.set(folded(name), (loose.get(folded(name)) ?? new Set<string>()).add(id));
    }
  }
  const nameOf = (id: string): string => namesById.get(id)?.find((name) => exact.get(name)?.size === 1) ?? id;
  return {
    nameOf,
    idOf(name, path) {
      const [id, ...others] = exact.get(name) ?? loose.get(folded(name)) ?? [];
      if (!id) throw new Misplaced(path, `There is no ${noun} “${name}”.`);
      if (others.length === 0) return id;
      const choices = [id, ...others].slice(0, 5).map((one) => `“${nameOf(one)}”`);
      throw new Misplaced(path, `“${name}” could be more than one ${noun}. Write ${choices.join(' or ')}.`);
    },
  };
}

export async function readNames(db: Db): Promise<Names> {
  const named = ({ id, name }: { id: string; name: string }): { id: string; names: string[] } => ({
    id,
    names: [name],
  });
  const select = { id: true, name: true };
  const people = await db.principal.findMany({
    where: { kind: 'person' },
    select: { id: true, email: true },
  });
  const agents = await db.agent.findMany({ select: { ...select, team: { select } } });
  const tools = await db.tool.findMany({ select: { id: true, key: true } });
  return {
    tool: directory(
      'tool',
      tools.map(({ id, key }) => ({ id, names: [key] })),
    ),
    team: directory('team', (await db.team.findMany({ select })).map(named)),
    upstream: directory('model provider', (await db.upstream.findMany({ select })).map(named)),
    person: directory(
      'person',
      people.map(({ id, email }) => ({ id, names: email ? [email] : [] })),
    ),
    agent: directory(
      'agent',
      agents.map(({ id, name, team }) => ({ id, names: [name, `${team.name}/${name}`] })),
    ),
  };
}
