import type { Caller } from '../../access/caller';
import type { Filter } from '../../domain/evidence/filter';

export type Cell = string | number | null;

export interface Report {
  headings: string[];
  rows(caller: Caller, filter: Pick<Filter, 'from' | 'to' | 'teamId'>): AsyncIterable<Cell[][]>;
}
