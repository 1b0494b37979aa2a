import { countOf } from '../../words';
import { describeEpoch, lossOf } from '../epoch';
import { isWhole, type Verification } from './findings';

export const HEADLINES: Record<Verification['verdict'], string> = {
  whole: 'Whole. Nothing was altered and nothing is missing.',
  erased: 'Whole, with content erased. Each erasure is on record, and nothing was altered.',
  missing: 'Missing. Part of the evidence is not there.',
  altered: 'Altered. This is not the evidence that was sealed.',
  untrusted: 'Untrusted. It is not signed by a key that you gave.',
};

/** What a whole bundle proves, a sentence each. One that is not whole proves nothing. */
export function whatItProves(verification: Verification): string[] {
  if (!verification.summary || !isWhole(verification)) return [];
  const { runs, events, period, checkpoint, earlier, ...more } = verification.summary;
  const teams = period?.teamIds ? ` of ${countOf(period.teamIds.length, 'team')}` : '';
  return [
    `${countOf(runs, 'run')} and ${countOf(events, 'event')}, sealed in the log as it stood at ${checkpoint.time}.`,
    period
      ? `No run${teams} that began ${period.from ? `from ${period.from} and ` : ''}before ${period.to} was left out${lossOf(period, more.epochs)}.`
      : 'It is a selection of runs, and does not claim to be all those of a period.',
    ...more.epochs.map(describeEpoch),
    more.openRuns > 0 && `Still open at the checkpoint: ${countOf(more.openRuns, 'run')}.`,
    more.withheldRuns > 0 &&
      `Withheld from the exporter, who could review them: ${countOf(more.withheldRuns, 'run')}.`,
    more.retiredRuns > 0 &&
      `Retired on record, past the time for which events are kept: ${countOf(more.retiredRuns, 'run')}.`,
    more.payloads > 0 && `Content that matches its events: ${countOf(more.payloads, 'payload')}.`,
    more.erasedPayloads > 0 && `Erased on record: ${countOf(more.erasedPayloads, 'payload')}.`,
    earlier && `The log only grew since ${earlier.time}, from ${earlier.size} leaves to ${checkpoint.size}.`,
    more.otherFiles.length > 0 && `Not part of the bundle, and not checked: ${more.otherFiles.join(', ')}.`,
  ].filter((sentence) => typeof sentence === 'string');
}
