import type { Change, FileProblem } from '../../domain/config-outcome';
import { SECTION_NOUNS } from '../../domain/config-terms';
import { Refusal } from '../../domain/errors';
import type { Problem } from '../../domain/yaml-file';
import { compare } from './compare';
import { Misplaced, readNames, type Names, type Path } from './names';
import type { Given, Wanted } from './read-files';
import type { Applier, Section } from './section';
import { SECTIONS, isBlank, itemsOf } from './sections/all';

export interface Report {
  changes: Change[];
  unchanged: number;
  problems: FileProblem[];
}

interface Work {
  caller: Applier;
  names: Names;
  /** Found beforehand. They count only for an item that changes. */
  known: Map<Given, Problem[]>;
  report: Report;
}

function pathTo(text: string, value: unknown): Path | undefined {
  if (value === text) return [];
  for (const [key, inner] of value instanceof Object ? Object.entries(value) : []) {
    const rest = pathTo(text, inner);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** A form's refusal has no path, but it quotes the value at fault when there is one. */
function faultOf(error: unknown, item: unknown): { path: Path; message: string } {
  if (error instanceof Misplaced) return error;
  if (!(error instanceof Refusal)) throw error;
  const quoted = /“(.+?)”/.exec(error.message)?.[1];
  return { path: (quoted && pathTo(quoted, item)) || [], message: error.message };
}

/** Saves the items of a section that differ. Resolves to those that exist and that no file has. */
async function saveSection(work: Work, section: Section, givens: Given[]): Promise<Map<string, unknown>> {
  const { caller, names, known, report } = work;
  const current = await itemsOf(section, caller.within.db, names);
  const seen = new Map<string, Given>();
  for (const given of givens) {
    const { file, item } = given;
    let key = section.keyOf ? `number ${Number(given.key) + 1}` : given.key;
    const tell = (problem: Problem): unknown =>
      report.problems.push({
        ...problem,
        file,
        message: `${SECTION_NOUNS[section.name]} “${key}”: ${problem.message}`,
      });
    try {
      const stored = section.fromFile(item, names);
      key = section.keyOf?.(stored, names) ?? key;
      const twin = seen.get(key);
      if (twin) throw new Misplaced([], `It is also at ${twin.file}:${twin.lineOf([])}.`);
      seen.set(key, given);

      const before = current.get(key);
      const fields = before ? compare(section.toFile(before, names), section.toFile(stored, names)) : [];
      if (before ? fields.length === 0 : isBlank(section, stored)) {
        report.unchanged += 1;
        continue;
      }
      report.changes.push({ section: section.name, key, action: before ? 'change' : 'add', fields });
      const found = known.get(given) ?? [];
      found.forEach(tell);
      if (!found.some(({ severity }) => severity === 'error')) await section.save(caller, key, stored);
    } catch (error) {
      const { path, message } = faultOf(error, item);
      tell({ line: given.lineOf(path), message, severity: 'error' });
    }
  }
  return new Map([...current].filter(([key]) => !seen.has(key) && !section.permanent?.includes(key)));
}

async function pruneSection(
  { caller, report }: Work,
  section: Section,
  left: Map<string, unknown>,
): Promise<void> {
  for (const [key, stored] of left) {
    const tell = (severity: Problem['severity'], why: string): unknown =>
      report.problems.push({
        file: '',
        line: 0,
        severity,
        message: `${SECTION_NOUNS[section.name]} “${key}” is in no file, and cannot be removed. ${why}`,
      });
    if (!section.remove) {
      tell('warning', 'It stays as it is.');
      continue;
    }
    report.changes.push({ section: section.name, key, action: 'remove', fields: [] });
    await section
      .remove(caller, key, stored)
      .catch((error: unknown) => tell('error', faultOf(error, null).message));
  }
}

export const hasError = ({ problems }: Pick<Report, 'problems'>): boolean =>
  problems.some(({ severity }) => severity === 'error');

/** Makes the changes in the caller's transaction. It goes on past a refusal, to report them all at once. */
export async function reconcile(
  caller: Applier,
  wanted: Wanted,
  { known, prune }: { known: Work['known']; prune: boolean },
): Promise<Report> {
  const report: Report = { changes: [], unchanged: 0, problems: [] };
  const work = { caller, known, report, names: await readNames(caller.within.db) };
  const leftOver: [Section, Map<string, unknown>][] = [];
  for (const section of SECTIONS) {
    const givens = wanted[section.name];
    if (givens) leftOver.unshift([section, await saveSection(work, section, givens)]);
  }
  // An item that could not be read would look like one that is to go.
  if (prune && !hasError(report))
    for (const [section, left] of leftOver) await pruneSection(work, section, left);
  return report;
}
