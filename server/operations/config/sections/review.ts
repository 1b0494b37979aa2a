import { DEFAULT_QUEUE, type Queue } from '../../../domain/queue';
import type { ReviewRules } from '../../../domain/review-rules';
import { QUEUES } from '../../../review/queues/configuration';
import { retireQueue, saveQueue } from '../../../review/queues/manage';
import { DEFAULT_RULES, REVIEW_RULES } from '../../../review/rules/configuration';
import { saveRules } from '../../../review/rules/manage';
import { bodiesOf, type Section } from '../section';

export const queues: Section<'queues', Queue> = {
  name: 'queues',
  permanent: [DEFAULT_QUEUE],
  read: (db) => bodiesOf(db, QUEUES),
  toFile: ({ name, teamIds, escalation, ...rest }, { team, person }) => ({
    name,
    teams: teamIds.map(team.nameOf).sort(),
    ...rest,
    escalation: escalation.map(({ afterMinutes, personIds }) => ({
      afterMinutes,
      people: personIds.map(person.nameOf),
    })),
  }),
  fromFile: ({ teams, escalation, ...rest }, { team, person }) => ({
    ...rest,
    teamIds: teams.map((name, place) => team.idOf(name, ['teams', place])),
    escalation: escalation.map(({ afterMinutes, people }, step) => ({
      afterMinutes,
      personIds: people.map((name, place) => person.idOf(name, ['escalation', step, 'people', place])),
    })),
  }),
  save: (caller, key, queue) => saveQueue(caller, { key, ...queue }),
  remove: retireQueue,
};

export const reviewRules: Section<'reviewRules', ReviewRules> = {
  name: 'reviewRules',
  blank: DEFAULT_RULES,
  read: (db) => bodiesOf(db, REVIEW_RULES),
  toFile: (rules) => rules,
  fromFile: (rules) => rules,
  save: (caller, useCaseKey, rules) => saveRules(caller, { useCaseKey, rules }),
  remove: (caller, useCaseKey) => saveRules(caller, { useCaseKey, rules: DEFAULT_RULES }),
};
