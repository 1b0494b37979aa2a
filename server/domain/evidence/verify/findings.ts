import type { Manifest } from '../bundle';
import type { Checkpoint } from '../log';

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

export interface Verification {
  /** `erased` is whole too: some content is gone, and its erasure is in the log. */
  verdict: 'whole' | 'erased' | Fault;
  findings: Finding[];
  findingCount: number;
  /** Null when the manifest could not be read. */
  summary: {
    runs: number;
    events: number;
    openRuns: number;
    withheldRuns: number;
    /** Runs of the period that are past their retention, and of which the bundle shows only that. */
    retiredRuns: number;
    payloads: number;
    erasedPayloads: number;
    period: Manifest['period'];
    checkpoint: Checkpoint;
    epochs: Manifest['epochs'];
    earlier: Checkpoint | null;
    /** Files beside the bundle's own, which nothing vouches for. */
    otherFiles: string[];
  } | null;
}

export const isWhole = ({ verdict }: Verification): boolean => verdict === 'whole' || verdict === 'erased';
