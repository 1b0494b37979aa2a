import type { Recorded } from './record';

/** A review's events only repeat the sources of what was reviewed. */
const isAside = ({ stream, type, sources }: Recorded): boolean =>
  sources.length > 0 && type !== 'call.returned' && !stream.startsWith('review:');

/**
 * An agent may consult tools while it serves a call, and never say so. What those cited is added to the
 * call's result, so that the story, the trace and a replay need not know what kinds of event there are.
 */
export function withCitations(events: Recorded[]): Recorded[] {
  const asides = events.filter(isAside);
  if (asides.length === 0) return events;
  return events.map((event) => {
    if (event.type !== 'call.returned') return event;
    const [sent] = event.parents;
    const during = asides.filter(({ parents, facts }) =>
      parents.length > 0
        ? parents.some(({ stream, seq }) => stream === sent?.stream && seq === sent.seq)
        : facts.stepId === event.facts.stepId,
    );
    const cited = [...during, event].flatMap(({ sources }) => sources);
    return { ...event, sources: [...new Map(cited.map((source) => [source.id, source])).values()] };
  });
}
