/** In order of gravity. The gravest that was found is the verdict. */
export const FAULTS = ['untrusted', 'altered', 'missing'] as const;
export type Fault = (typeof FAULTS)[number];

export interface Finding {
  fault: Fault;
  /** A file, a line of one, or a stream. */
  place: string;
  message: string;
}

export type Flag = (fault: Fault, place: string, message: string) => void;

export const lineOf = (file: string, number: number): string => `${file}, line ${number}`;

export const span = (first: number, last: number): string =>
  first === last ? `Event ${first} is` : `Events ${first} to ${last} are`;
