import { parseArgs } from 'node:util';

interface Options {
  /** The larger size. */
  runs: number;
  /** A folder that remembers the loaded databases between invocations. */
  keep?: string;
  only: RegExp;
  rounds: number;
}

/** `[SIZE] [--keep FOLDER] [--only PATTERN] [--rounds N]` */
export function optionsOf(args: string[], defaultRounds: number): Options {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { keep: text, only: text, rounds: text },
  });
  const runs = Number(positionals[0] ?? (process.env.DATABASE_URL ? 1_000_000 : 100_000));
  const rounds = Number(values.rounds ?? defaultRounds);
  if (!(Number.isInteger(runs) && runs >= 10_000))
    throw new Error('The size is a number of runs, 10000 or more.');
  if (!(Number.isInteger(rounds) && rounds >= 1)) throw new Error('--rounds takes a whole number.');
  return { runs, rounds, keep: values.keep, only: new RegExp(values.only ?? '') };
}
