import { z } from 'zod';
import { plainText } from './json';

/** The parts of the system that someone must answer for, and what each covers. */
export const BOUNDARIES = {
  orchestration: ['Orchestration', 'Runs, agents and workers'],
  gateway: ['Gateway', 'Model routes and guardrails'],
  tools: ['Tools', 'Tools and their servers'],
  knowledge: ['Knowledge', 'The corpus and memory'],
  review: ['Review', 'Queues and reviewers'],
  evidence: ['Evidence', 'The log and its integrity'],
} as const;
export type BoundaryKey = keyof typeof BOUNDARIES;
export const BOUNDARY_KEYS = Object.keys(BOUNDARIES) as [BoundaryKey, ...BoundaryKey[]];
export const boundaryKeySchema = z.enum(BOUNDARY_KEYS);

/** It is shown as a link, and Signalbox never fetches it. */
export const runbookUrlSchema = plainText(1000).refine(
  (url) => /^https?:\/\/\S+$/i.test(url) && URL.canParse(url),
  'must be an http or https address',
);

export const OWNERS = {
  runtimeOwnerId: ['Runtime owner', 'Is on call, and is told of each alert first.'],
  decisionOwnerId: ['Decision owner', 'Is told of each switch, and of an alert that nobody acknowledges.'],
  evidenceOwnerId: ['Evidence owner', 'Keeps the record, and is told when a switch is lifted.'],
} as const;
export type OwnerField = keyof typeof OWNERS;
export const OWNER_FIELDS = Object.keys(OWNERS) as OwnerField[];
