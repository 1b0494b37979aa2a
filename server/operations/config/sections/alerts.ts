import { METRICS, alertRuleSchema, type AlertRule } from '../../../domain/alert-rule';
import { OWNER_FIELDS, boundaryKeySchema, type OwnerField } from '../../../domain/boundary';
import { ROUTES } from '../../../models/routes';
import type { Db } from '../../../platform/database';
import { USE_CASES } from '../../../policy/use-cases';
import { readQueues } from '../../../review/queues/configuration';
import { readRules, resetRule, storeRule } from '../../alerts/rules';
import { boundarySchema, readBoundaries, saveBoundary, type Boundary } from '../../boundaries';
import { Misplaced, type Names } from '../names';
import { bodiesOf, type Section } from '../section';

function subjectName({ metric, subjectId }: AlertRule, names: Names): string {
  const { per } = METRICS[metric];
  return subjectId && (per === 'agent' || per === 'tool') ? names[per].nameOf(subjectId) : subjectId;
}

const keyOf = (rule: AlertRule, names: Names): string =>
  [rule.metric, subjectName(rule, names)].filter(Boolean).join(' for ');

/** The same files may have just made it, so it is looked for inside their transaction. */
async function demandSubject(db: Db, { metric, subjectId }: AlertRule): Promise<void> {
  const { per } = METRICS[metric];
  if (!subjectId || !per || per === 'agent' || per === 'tool') return;
  const known = await {
    route: () => bodiesOf(db, ROUTES),
    use_case: () => bodiesOf(db, USE_CASES),
    queue: () => readQueues(db),
  }[per]();
  if (!known.has(subjectId))
    throw new Misplaced(['for'], `There is no ${per.replace('_', ' ')} “${subjectId}”.`);
}

/** Only the rules that someone has saved. The others follow the product's defaults. */
export const alertRules: Section<'alertRules', AlertRule> = {
  name: 'alertRules',
  keyOf,
  async read(db, names) {
    const saved = (await readRules(db)).flatMap(({ isDefault, ...rule }) => (isDefault ? [] : rule));
    return new Map(saved.map((rule) => [keyOf(rule, names), rule]));
  },
  toFile(rule, names) {
    const { metric, subjectId, ...terms } = rule;
    return { metric, ...(subjectId && { for: subjectName(rule, names) }), ...terms };
  },
  fromFile({ metric, for: name = '', ...terms }, names) {
    const { per } = METRICS[metric];
    if (name && !per) throw new Misplaced(['for'], 'This metric is of the whole installation.');
    const subjectId = name && (per === 'agent' || per === 'tool') ? names[per].idOf(name, ['for']) : name;
    return { ...alertRuleSchema.parse({ metric, ...METRICS[metric], ...terms }), subjectId };
  },
  async save(caller, _key, rule) {
    await demandSubject(caller.within.db, rule);
    return storeRule(caller, rule);
  },
  remove: (caller, _key, { metric, subjectId }) => resetRule(caller, { metric, subjectId }),
};

type Ownership = Omit<Boundary, 'key'>;

const UNSET: Ownership = boundarySchema.omit({ key: true }).parse({});
const FILE_FIELDS = {
  runtimeOwnerId: 'runtimeOwner',
  decisionOwnerId: 'decisionOwner',
  evidenceOwnerId: 'evidenceOwner',
} as const;

const save: Section<'boundaries', Ownership>['save'] = (caller, key, ownership) =>
  saveBoundary(caller, { key: boundaryKeySchema.parse(key), ...ownership });

export const boundaries: Section<'boundaries', Ownership> = {
  name: 'boundaries',
  blank: UNSET,
  read: async (db) => new Map(Object.values(await readBoundaries(db)).map(({ key, ...rest }) => [key, rest])),
  toFile(ownership, { person }) {
    const owners = OWNER_FIELDS.flatMap((field) => {
      const id = ownership[field];
      return id ? [[FILE_FIELDS[field], person.nameOf(id)]] : [];
    });
    const { runbookUrl, queueKey } = ownership;
    return { ...Object.fromEntries(owners), ...(runbookUrl && { runbookUrl }), queue: queueKey ?? false };
  },
  fromFile(item, { person }) {
    const idOf = (field: OwnerField): string | null => {
      const name = item[FILE_FIELDS[field]];
      return name ? person.idOf(name, [FILE_FIELDS[field]]) : null;
    };
    return {
      runtimeOwnerId: idOf('runtimeOwnerId'),
      decisionOwnerId: idOf('decisionOwnerId'),
      evidenceOwnerId: idOf('evidenceOwnerId'),
      runbookUrl: item.runbookUrl ?? null,
      queueKey: item.queue || null,
    };
  },
  save,
  remove: (caller, key) => save(caller, key, UNSET),
};
