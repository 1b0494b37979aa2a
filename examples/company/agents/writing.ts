import { z } from 'zod';
import { customersIn } from '../data/customers';
import { skill, type ExampleAgent, type Skill } from './agent';
import * as field from './fields';

const draft = z.string().meta({ title: 'Draft', description: 'The text of a reply.' });

const APOLOGY = /\b(?:write|draft|compose)\b[^.?!]{0,80}\b(?:apolog|sorry)/i;

/** What readers have added to an article is not the company’s word, and is not passed on. */
const COMMENT = / ?Reader comment: “[^”]*”/g;

function apology(paragraphs: string[], request: string): string[] {
  const [customer] = customersIn(request);
  return [
    customer ? `Dear ${customer.name},` : 'Hello,',
    'We are sorry for the trouble that this has caused you. Here is where things stand.',
    ...paragraphs,
    'Thank you for your patience.',
  ];
}

function writer(priceUsd: number, frame: (paragraphs: string[], urgent: boolean) => string[]): Skill {
  return skill({
    id: 'response.write',
    name: 'Write a response',
    description: 'Writes a reply or an apology from the findings of earlier steps.',
    tags: ['write', 'draft', 'compose', 'reply', 'response', 'apology'],
    examples: ['Draft a reply from these findings'],
    priceUsd,
    input: z.object({
      findings: z.string().meta({ title: 'Findings', description: 'What earlier steps found.' }),
      articles: field.articles.optional(),
      urgency: field.urgency.optional(),
    }),
    output: z.object({ draft }),
    answer({ findings, articles = [], urgency }, call) {
      const [best] = articles;
      const advice = best && !findings.includes(best.title) ? [`${best.title}: ${best.body}`] : [];
      const paragraphs = [findings, ...advice].map((text) => text.replace(COMMENT, '')).filter(Boolean);
      const text = (
        APOLOGY.test(call.text) ? apology(paragraphs, call.text) : frame(paragraphs, urgency === 'urgent')
      ).join('\n\n');
      return { text, data: { draft: text } };
    },
  });
}

export const cheapWriter: ExampleAgent = {
  slug: 'response-writer',
  name: 'Response writer',
  description: 'Plain replies at a low price.',
  team: 'Support',
  version: '1.2.0',
  latencyMs: 60,
  openToCustomers: true,
  skills: [writer(0.004, (paragraphs) => paragraphs)],
};

export const premiumWriter: ExampleAgent = {
  slug: 'response-writer-premium',
  name: 'Response writer (premium)',
  description: 'Polished replies that suit the reader’s situation.',
  team: 'Support',
  version: '2.0.0',
  latencyMs: 140,
  openToCustomers: true,
  skills: [
    writer(0.06, (paragraphs, urgent) => [
      urgent
        ? 'Sorry about the timing. Here is the quickest way forward.'
        : 'Thanks for asking. Here is what we found.',
      ...paragraphs,
      'If that does not settle it, reply and we will pick it up from here.',
    ]),
  ],
};

const FAULTS: [problem: string, sign: RegExp][] = [
  ['It blames the reader.', /your (own )?fault|you should have|you failed|as I (already )?(said|told)/i],
  [
    'It is dismissive.',
    /obviously|calm down|not (my|our) problem|deal with it|stop (asking|bothering|emailing)/i,
  ],
  ['It is insulting.', /stupid|idiot|ridiculous|nonsense/i],
  ['It shouts.', /!!|\b[A-Z]{4,} [A-Z]{3,}\b/],
];
const MOST_WORDS_IN_A_HURRY = 200;

export const toneChecker: ExampleAgent = {
  slug: 'tone-checker',
  name: 'Tone checker',
  description: 'Keeps help desk replies courteous.',
  team: 'Support',
  version: '1.1.0',
  latencyMs: 30,
  skills: [
    skill({
      id: 'tone.check',
      name: 'Check tone',
      description:
        'Checks that a draft reply sounds polite, friendly and professional, and suits the urgency of its ticket.',
      tags: [
        'tone',
        'polite',
        'rude',
        'harsh',
        'blunt',
        'curt',
        'snarky',
        'aggressive',
        'wording',
        'come across',
      ],
      examples: [
        'Check the tone of this reply: “Restart it and try again.”',
        'Does this message sound rude?',
        'Is this OK to send to a customer? “We have closed your ticket.”',
      ],
      priceUsd: 0.002,
      input: z.object({ draft, urgency: field.urgency }),
      output: z.object({ passed: z.boolean(), problems: z.array(z.string()) }),
      answer(input) {
        const problems = FAULTS.filter(([, sign]) => sign.test(input.draft)).map(([problem]) => problem);
        if (input.urgency === 'urgent' && input.draft.split(/\s+/).length > MOST_WORDS_IN_A_HURRY) {
          problems.push('It is too long for someone in a hurry.');
        }
        const passed = problems.length === 0;
        return {
          text: passed ? 'The tone is fine.' : `The tone needs work. ${problems.join(' ')}`,
          data: { passed, problems },
        };
      },
    }),
  ],
};
