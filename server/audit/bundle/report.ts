import type { Period } from '../../domain/evidence/bundle';
import { describeEpoch, lossOf, type Epoch } from '../../domain/evidence/epoch';
import type { Checkpoint } from '../../domain/evidence/log';
import { labelOf } from '../../domain/fields';
import { formatUsd } from '../../domain/money';
import type { Source, StepInput } from '../../domain/result';
import { describeReason } from '../../domain/run-status';
import type { Action } from '../story/actions';
import type { Story } from '../story/story';
import { Html, markup, type Part } from './html';

/** A browser cannot open many more, nor anyone read them. The CSV and the events always cover every run. */
export const MAX_STORIES = 2000;

const STYLE = new Html(`
  body { font: 14px/1.5 system-ui, sans-serif; color: #1a1d21; background: #fff; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
  h1 { font-size: 1.5rem } h2 { font-size: 1.15rem } h3, h4 { font-size: 1rem; margin: 1rem 0 .4rem }
  h2, h3, h4 { break-after: avoid }
  article { border-top: 2px solid #1a1d21; margin-top: 2.5rem }
  section { border: 1px solid #c8ccd2; border-radius: 6px; padding: 0 1rem .8rem; margin: 1rem 0 }
  table { border-collapse: collapse; width: 100% } tr { break-inside: avoid }
  th, td { text-align: left; vertical-align: top; padding: .15rem 1rem .15rem 0 } td { white-space: pre-wrap }
  th { font-weight: 400; color: #555c66; width: 11.5rem } td th { width: 8rem }
  @media screen and (max-width: 40rem) {
    body { margin: 1rem auto } section { padding: 0 .75rem .5rem }
    table, tbody, tr, th, td, td th { display: block; width: auto }
    th, td { padding: 0 } th { font-size: .8rem } tr { margin-bottom: .6rem }
    td table { border-left: 2px solid #c8ccd2; padding-left: .75rem; margin-top: .25rem }
  }
  @page { margin: 18mm }
  @media print { body { font-size: 10pt; margin: 0; max-width: none } article + article { break-before: page } }
`);

const time = (instant: string): string => `${instant.slice(0, 19).replace('T', ' ')} UTC`;

/** Labelled values. A row with nothing to say is left out. */
function table(rows: [string, Part][]): Html {
  const said = rows.filter(([, value]) => value || value === 0);
  return markup`<table>${said.map(([label, value]) => markup`<tr><th scope="row">${label}</th><td>${value}</td></tr>`)}</table>`;
}

function values({ text, data }: StepInput, withText = !data): Html {
  const fields = Object.entries(data ?? {}).map(([name, value]): [string, Part] => [
    labelOf(name),
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  return markup`${withText && text}${fields.length > 0 && table(fields)}`;
}

const cited = (sources: Source[]): string =>
  sources.map(({ id, title, date }) => `${title ?? id}${date ? ` (${date})` : ''}`).join('; ');

function vote({ who, roles, did, at, tookMs, note, shown }: Action['votes'][number]): Html {
  const basis = (shown?.call?.basis ?? []).map(({ skillName, result }): [string, Part] => [
    `Shown: ${skillName}`,
    [values(result, true), result.sources.length > 0 && `\nSources: ${cited(result.sources)}`],
  ]);
  const related = shown?.related.map(
    (other) =>
      `${other.skillName}, ${other.status}, ${time(other.at)}${other.duplicate ? ', marked as a duplicate' : ''}\n`,
  );
  return markup`<h4>${who} ${did}</h4>${table([
    ['When', time(at)],
    ['Roles then', roles.join(', ')],
    ['Time on the item', tookMs !== null && `${(tookMs / 1000).toFixed(1)} s`],
    ['Note', note],
    ['Shown: why it waited', shown?.why],
    ['Shown: the request', shown?.requestText],
    ['Shown: the arguments', shown?.call && values(shown.call.input)],
    ...basis,
    ['Shown: related actions', related?.join('')],
    ['Shown: comments', shown?.thread.map(({ authorName, text }) => `${authorName}: ${text}`).join('\n')],
  ])}`;
}

function action(one: Action): Html {
  return markup`<section><h3>Tier ${one.tier} action: ${one.name}</h3>${table([
    ['Authority', one.authority],
    ['Outcome', one.outcome],
    ['When', time(one.at)],
    ['Agent', `${one.agentName} ${one.version}`],
    ['Contract', one.contract],
    ['Rested on', cited(one.sources)],
    ['First proposed', one.proposed && values(one.proposed)],
    ['Arguments', one.input && values(one.input)],
    ['Result', one.result && values(one.result, true)],
  ])}${one.votes.map(vote)}</section>`;
}

export function reportStory({ run, request, answer, actions, log, erased }: Story): string {
  return markup`<article><h2>${run.stepNames.join(' → ') || 'A request with no plan'}</h2>${table([
    ['Run', run.id],
    ['Asked by', `${run.requesterName}, ${run.teamName}`],
    ['Use case', `${run.useCase}, release ${run.release}`],
    [
      'Outcome',
      run.reason ? `${labelOf(run.status)}. ${describeReason(run.reason)}` : 'Still open at the checkpoint.',
    ],
    ['Cost', formatUsd(run.spentUsd)],
    ['Request', request],
    ['Answer', answer],
    ['Erased', erased > 0 && `${erased} of its payloads, on record`],
  ])}${actions.map(action)}<h3>What happened</h3>${table(log.map((line) => [time(line.at), line.text]))}</article>\n`
    .text;
}

export interface Cover {
  exportedBy: string;
  exportedAt: string;
  filter: object;
  checkpoint: Checkpoint;
  runs: number;
  withContent: boolean;
}

export function reportStart({
  exportedBy,
  exportedAt,
  filter,
  checkpoint,
  runs,
  withContent,
}: Cover): string {
  const asked = Object.entries(filter).flatMap(([name, value]) =>
    value === undefined ? [] : `${labelOf(name)}: ${value}`,
  );
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Signalbox evidence report</title><style>${STYLE}</style></head><body><main><h1>Evidence report</h1>${table(
    [
      ['Exported', `${time(exportedAt)}, by ${exportedBy}`],
      ['Asked for', asked.join('\n') || 'Every run'],
      [
        'Order',
        runs > 1 &&
          `The newest first.${runs > MAX_STORIES ? ` Only the first ${MAX_STORIES} runs are told here; runs.csv and events.jsonl hold them all.` : ''}`,
      ],
      [
        'Content',
        withContent
          ? 'Included, where it has not been erased.'
          : 'Left out. Requests, arguments and results are not shown.',
      ],
      ['Sealed up to', `${time(checkpoint.time)}, ${checkpoint.size} leaves`],
      ['Root of the log', checkpoint.root],
      ['To check it', 'signalbox verify BUNDLE --key KEY. That covers this report too.'],
    ],
  )}\n`.text;
}

export function reportEnd(totals: {
  runs: number;
  events: number;
  open: number;
  retired: number;
  period: Period | null;
  epochs: Epoch[];
}): string {
  const { runs, events, open, retired, period, epochs } = totals;
  const span = period && `${period.from ? `from ${time(period.from)} and ` : ''}before ${time(period.to)}`;
  return markup`<footer><h2>In this bundle</h2>${table([
    ['Runs', runs],
    ['Still open', open],
    ['Retired', retired > 0 && `${retired} more, past the time for which their events are kept`],
    ['Events', events],
    ['Restores', epochs.length > 0 && epochs.map(describeEpoch).join(' ')],
    [
      'Covers',
      span
        ? `Every run${period?.teamIds ? ' of the chosen teams' : ''} that began ${span}${lossOf(period, epochs)}.`
        : 'A selection of runs.',
    ],
  ])}</footer></main></body></html>\n`.text;
}
