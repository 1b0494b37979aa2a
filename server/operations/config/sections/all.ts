import { canonicalJson } from '../../../evidence/digest';
import type { Db } from '../../../platform/database';
import type { Names } from '../names';
import type { Section } from '../section';
import { alertRules, boundaries } from './alerts';
import { budgets } from './budgets';
import { entitlements } from './entitlements';
import { pins, thresholds } from './releases';
import { queues, reviewRules } from './review';
import { routes } from './routes';
import { useCases } from './use-cases';
import { workflows } from './workflows';

/** Each may refer to those before it. So they are saved in this order, and pruned in the reverse. */
export const SECTIONS: Section[] = [
  useCases,
  queues,
  reviewRules,
  routes,
  entitlements,
  workflows,
  budgets,
  pins,
  thresholds,
  boundaries,
  alertRules,
];

export const isBlank = ({ blank }: Section, stored: unknown): boolean =>
  blank !== undefined && canonicalJson(stored) === canonicalJson(blank);

/** What a section holds now, in the order of its keys. */
export async function itemsOf(section: Section, db: Db, names: Names): Promise<Map<string, unknown>> {
  const items = [...(await section.read(db, names))].filter(([, stored]) => !isBlank(section, stored));
  return new Map(items.sort(([one], [other]) => (one < other ? -1 : 1)));
}
