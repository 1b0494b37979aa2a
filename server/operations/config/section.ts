import type { Caller } from '../../access/caller';
import type { CommandTx } from '../../access/command';
import type { ConfigFile, SectionName } from '../../domain/config-file';
import type { Db } from '../../platform/database';
import { latestRelease, readConfiguration, type ConfigurationKind } from '../../policy/configuration';
import type { Names } from './names';

/** An item as a file has it. */
export type ItemOf<Name extends SectionName> = Name extends 'thresholds'
  ? NonNullable<ConfigFile[Name]>
  : NonNullable<ConfigFile[Name]> extends (infer Item)[] | Partial<Record<string, infer Item>>
    ? Item
    : never;

/** A caller whose commands join the transaction that applies the files. */
export type Applier = Caller & { within: CommandTx };

/** One section of a file. It saves through the functions that the forms call, so it has no checks of its own. */
export interface Section<Name extends SectionName = SectionName, Stored = unknown> {
  name: Name;
  read(db: Db, names: Names): Promise<Map<string, Stored>>;
  toFile(stored: Stored, names: Names): object;
  /** Throws `Misplaced` for a name that means nothing here. */
  fromFile(item: ItemOf<Name>, names: Names): Stored;
  /** For a section that is a list. */
  keyOf?(stored: Stored, names: Names): string;
  /** What it is to have no item at all. */
  blank?: Stored;
  save(caller: Applier, key: string, stored: Stored): Promise<unknown>;
  remove?(caller: Applier, key: string, stored: Stored): Promise<unknown>;
  /** Keys that pruning leaves. */
  permanent?: string[];
}

export async function bodiesOf<T>(db: Db, kind: ConfigurationKind<T>): Promise<Map<string, T>> {
  const all = await readConfiguration(db, kind, await latestRelease(db));
  return new Map([...all].map(([key, { body }]) => [key, body]));
}
