import type { Imported } from '../../domain/knowledge';

export type Cause = NonNullable<Imported['cause']>;

/** Why one file cannot be imported. It never stops the rest of its batch. */
export class FileProblem extends Error {
  constructor(
    override readonly cause: Cause,
    message: string,
  ) {
    super(message);
  }
}

/** About a thousand pages. */
const MAX_CHARACTERS = 2_000_000;

export function demandShort(characters: number): void {
  if (characters > MAX_CHARACTERS)
    throw new FileProblem(
      'too_large',
      'The file has too much text: the limit is 2 million characters. Split it into parts.',
    );
}
