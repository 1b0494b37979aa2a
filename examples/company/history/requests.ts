import { CUSTOMERS } from '../data/customers';
import type { Dice } from '../data/dice';
import { DEVICES, PLANS, RIVALS } from '../data/products';
import { ORDER_COUNT, RESERVED_ORDERS, TICKET_CATEGORIES } from '../data/records';
import { ASKING_TEAMS, type AskingTeam } from './cast';

export interface ExampleRequest {
  team: AskingTeam;
  request: string;
  budgetUsd?: number;
}

interface Habit {
  weight: number;
  teams: readonly AskingTeam[];
  word(dice: Dice): string;
}

const oneOf =
  (...texts: string[]) =>
  (dice: Dice): string =>
    dice.pick(texts);
const order = (dice: Dice): string => `ORD-${1001 + dice.between(RESERVED_ORDERS, ORDER_COUNT - 1)}`;
const customer = (dice: Dice): string => dice.pick(CUSTOMERS).name;
const period = oneOf('last month', 'last quarter');
const fault = oneOf(
  'it arrived scratched',
  'a cable was missing',
  'it came a week late',
  'the box was crushed',
);

const REFUNDS: Habit = {
  weight: 22,
  teams: ['Support'],
  word: (dice) => `Refund $${5 * dice.between(2, 16)} on order ${order(dice)}, ${fault(dice)}`,
};

/** What the company's people ask, and how often. */
const HABITS: Habit[] = [
  REFUNDS,
  {
    weight: 14,
    teams: ASKING_TEAMS,
    word: oneOf(
      'My VPN is down and I have a customer call in 20 minutes',
      'The VPN keeps dropping when I work from home',
      'The Wi-Fi is slow today',
      'My e-mail is not syncing',
      'The printer fails with an error',
    ),
  },
  {
    weight: 14,
    teams: ASKING_TEAMS,
    word: oneOf(
      'What is our refund policy?',
      'How do I reset my password?',
      'How long does shipping take?',
      'What compensation do we offer for a late delivery?',
      'What are our support hours?',
    ),
  },
  {
    weight: 10,
    teams: ['Logistics', 'Logistics', 'Support', 'Sales'],
    word: (dice) => `When will ${order(dice)} arrive?`,
  },
  {
    weight: 7,
    teams: ['Support', 'Logistics'],
    word: (dice) => `What is the status of order ${order(dice)}?`,
  },
  {
    weight: 7,
    teams: ['Sales'],
    word: (dice) => `How does our ${dice.pick(PLANS)} plan compare with ${dice.pick(RIVALS).name}’s?`,
  },
  {
    weight: 4,
    teams: ['Sales', 'Support'],
    word: (dice) => `What are the specs of the ${dice.pick(DEVICES).name}?`,
  },
  {
    weight: 4,
    teams: ['Sales', 'Finance', 'Support'],
    word: (dice) => `Who is our contact at ${customer(dice)}?`,
  },
  {
    weight: 5,
    teams: ['Finance', 'Sales'],
    word: (dice) =>
      `Which enterprise customers had ${dice.pick(TICKET_CATEGORIES)} tickets last quarter, and what is their contract value?`,
  },
  {
    weight: 3,
    teams: ['Support', 'IT'],
    word: (dice) => `How many ${dice.pick(TICKET_CATEGORIES)} tickets were raised ${period(dice)}?`,
  },
  { weight: 3, teams: ['Finance'], word: (dice) => `What was our revenue ${period(dice)}?` },
  {
    weight: 3,
    teams: ['Finance'],
    word: (dice) => `Create an invoice for ${customer(dice)} for $${50 * dice.between(4, 40)}`,
  },
  {
    weight: 1,
    teams: ['Finance'],
    word: (dice) => `Has invoice INV-${dice.between(2001, 2036)} been paid?`,
  },
  // The payment status agent could answer these, if its card said so.
  {
    weight: 2,
    teams: ['Finance'],
    word: oneOf(
      'Which invoices should collections chase as arrears or bad debt?',
      'Has the remittance for our receivables cleared?',
    ),
  },
  {
    weight: 2,
    teams: ASKING_TEAMS,
    word: oneOf(
      'How many vacation days do I get?',
      'Book a meeting room for tomorrow',
      'What is the parental leave policy?',
    ),
  },
];

function requestOf({ teams, word }: Habit, dice: Dice): ExampleRequest {
  return { team: dice.pick(teams), request: word(dice), budgetUsd: dice.next() < 0.55 ? 0.05 : 0.5 };
}

export function refundRequest(dice: Dice): ExampleRequest {
  return requestOf(REFUNDS, dice);
}

export function anyRequest(dice: Dice): ExampleRequest {
  let point = dice.next() * HABITS.reduce((sum, { weight }) => sum + weight, 0);
  return requestOf(HABITS.find(({ weight }) => (point -= weight) < 0) ?? REFUNDS, dice);
}
