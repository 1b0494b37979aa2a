/** Each is a skill: the first wording is on its card, and people use any of them. */
const SUBJECTS = [
  ['open invoices', 'unpaid invoices', 'outstanding bills'],
  ['delivery address', 'shipping address', 'address for deliveries'],
  ['renewal date', 'contract renewal', 'date of renewal'],
  ['credit limit', 'credit line', 'maximum credit'],
  ['support tickets', 'helpdesk tickets', 'support cases'],
  ['licence seats', 'licensed seats', 'seat count'],
  ['main contact', 'contact person', 'primary contact'],
  ['tax number', 'VAT number', 'tax registration'],
  ['warranty cover', 'warranty terms', 'guarantee'],
  ['storage usage', 'disk usage', 'storage consumption'],
  ['satisfaction score', 'survey score', 'satisfaction rating'],
  ['login history', 'recent logins', 'sign-in history'],
  ['loyalty points', 'reward points', 'loyalty balance'],
  ['training courses', 'completed training', 'course attendance'],
  ['discount rate', 'agreed discount', 'rebate percentage'],
  ['hosting region', 'data centre region', 'hosting location'],
  ['security audit', 'audit findings', 'security assessment'],
  ['onboarding progress', 'onboarding stage', 'rollout progress'],
];

const FRAMES = [
  'What do we have as the SUBJECT for ACCOUNT?',
  'Show me the SUBJECT of ACCOUNT',
  'Can you look up the SUBJECT for account ACCOUNT?',
  'I need the SUBJECT for ACCOUNT please',
  'Get the SUBJECT on ACCOUNT',
  'Please check the SUBJECT for account ACCOUNT',
  'Could you find the SUBJECT that ACCOUNT has?',
  'Tell me about the SUBJECT for ACCOUNT',
  'For ACCOUNT pull up the SUBJECT',
  'Any idea about the SUBJECT of ACCOUNT?',
];

const keyOf = ([name = '']: string[]): string => name.replace(' ', '.');

export const SKILLS = SUBJECTS.map((wordings) => ({
  id: keyOf(wordings),
  name: `Get the ${wordings[0]}`,
  description: `Shows the ${wordings[0]} of an account (${wordings.slice(1).join(', ')}).`,
}));

/** A request, with the skills and the value that its plan must have. */
export interface Request {
  text: string;
  skills: string[];
  accountId: string;
}

/**
 * No two requests have the same text. A new one asks for two subjects that nobody has asked for together,
 * which makes it as near to cached requests as a new request can be.
 */
export function trafficOf(random: () => number, count: number, newShare: number): Request[] {
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)] as T;
  const pairs = SUBJECTS.flatMap((one, at) => SUBJECTS.slice(0, at).map((other) => [one, other]));
  return Array.from({ length: count }, (_, at) => {
    const isNew = Math.floor((at + 1) * newShare) > Math.floor(at * newShare);
    const [pair] = isNew ? pairs.splice(Math.floor(random() * pairs.length), 1) : [];
    const subjects = pair ?? [pick(SUBJECTS)];
    const accountId = `ACC-${10_000 + at}`;
    const text = pick(FRAMES)
      .replace('SUBJECT', subjects.map(pick).join(' and the '))
      .replace('ACCOUNT', accountId);
    return { text, accountId, skills: subjects.map(keyOf) };
  });
}
