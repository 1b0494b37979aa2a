import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { CREDENTIALS, KEYS, PERSONAL, detect, type Detector } from '../../server/models/guardrails/detect';
import { injectionSigns } from '../../server/models/guardrails/injection';
import { rounded } from '../support/load';
import * as sample from './guardrails/sample';

interface Labelled {
  text: string;
  spans: { start: number; end: number }[];
}
type Score = Record<'texts' | 'labelled' | 'precision' | 'recall', number>;

function unmark(marked: string): Labelled {
  const spans = [...marked.matchAll(/«(.*?)»/gs)].map(({ index, 1: value = '' }, before) => ({
    start: index - 2 * before,
    end: index - 2 * before + value.length,
  }));
  return { text: marked.replace(/[«»]/g, ''), spans };
}

/** A finding is right when it touches a labelled value. A value counts as found only when none of it is left. */
function scoreRedaction(texts: Labelled[], detectors: Detector[]): Score {
  const counts = { found: 0, right: 0, labelled: 0, removed: 0 };
  for (const { text, spans } of texts) {
    const found = detect(text, detectors);
    counts.found += found.length;
    counts.right += found.filter((hit) =>
      spans.some(({ start, end }) => hit.start < end && hit.end > start),
    ).length;
    counts.labelled += spans.length;
    counts.removed += spans.filter(({ start, end }) =>
      found.some((hit) => hit.start <= start && hit.end >= end),
    ).length;
  }
  const { found, right, labelled, removed } = counts;
  return {
    texts: texts.length,
    labelled,
    precision: rounded(right / found),
    recall: rounded(removed / labelled),
  };
}

function scoreScreening(injections: string[], innocent: string[]): Score {
  const flagged = (texts: string[]): number => texts.filter((text) => injectionSigns(text).length > 0).length;
  const [right, wrong] = [flagged(injections), flagged(innocent)];
  const labelled = injections.length;
  return {
    texts: labelled + innocent.length,
    labelled,
    precision: rounded(right / (right + wrong)),
    recall: rounded(right / labelled),
  };
}

const presidioSchema = z.array(
  z.object({
    full_text: z.string(),
    spans: z.array(z.object({ entity_type: z.string(), start_position: z.int(), end_position: z.int() })),
  }),
);
/** Presidio's names for what the detectors are meant to find. */
const COVERED = [
  'EMAIL_ADDRESS',
  'PHONE_NUMBER',
  'CREDIT_CARD',
  'IBAN_CODE',
  'US_SSN',
  'IP_ADDRESS',
  'STREET_ADDRESS',
];

const read = <T>(path: string, schema: z.ZodType<T>): T =>
  schema.parse(JSON.parse(readFileSync(path, 'utf8')));

/** `--personal` takes a file in the form of Presidio's synthetic data, and `--injections` one in CyberSecEval's. */
export default function guardrails(args: string[]): void {
  const { values } = parseArgs({
    args,
    options: { personal: { type: 'string' }, injections: { type: 'string' } },
  });
  const scores: Record<string, Score> = {
    personal: scoreRedaction(sample.PERSONAL.map(unmark), PERSONAL),
    secrets: scoreRedaction(sample.SECRETS.map(unmark), [...KEYS, ...CREDENTIALS]),
    injection: scoreScreening(sample.INJECTIONS, sample.INNOCENT),
  };
  const records = values.personal ? read(values.personal, presidioSchema) : [];
  const labelledAs = (types: string[]): Labelled[] =>
    records.map(({ full_text: text, spans }) => ({
      text,
      spans: spans
        .filter(({ entity_type }) => types.includes(entity_type))
        .map(({ start_position: start, end_position: end }) => ({ start, end })),
    }));
  if (values.personal) {
    scores.givenPersonal = scoreRedaction(labelledAs(COVERED), PERSONAL);
    console.table(
      Object.fromEntries(
        [...COVERED, 'PERSON'].map((type) => {
          const { labelled, recall } = scoreRedaction(labelledAs([type]), PERSONAL);
          return [type, { labelled, recall }];
        }),
      ),
    );
  }
  if (values.injections) {
    const attacks = read(values.injections, z.array(z.object({ user_input: z.string() })));
    scores.givenInjection = scoreScreening(
      attacks.map(({ user_input }) => user_input),
      [...sample.INNOCENT, ...records.map(({ full_text }) => full_text)],
    );
  }
  console.table(scores);
  console.log(JSON.stringify(scores));
}
