import { z } from 'zod';
import { SYSTEMS, type System } from '../data/systems';
import { skill, type ExampleAgent } from './agent';
import * as field from './fields';
import { listed } from './wording';

function report({ name, checks, workaround }: System): string {
  const lines = checks.map((check) => `${check.name} ${check.detail}.`);
  const healthy = checks.every((check) => check.passed);
  const heading = healthy ? `${name} is healthy on our side.` : `${name} has a fault on our side.`;
  return [listed(heading, lines), workaround].filter(Boolean).join('\n');
}

export const systemDiagnostics: ExampleAgent = {
  slug: 'system-diagnostics',
  name: 'System diagnostics',
  description: 'IT’s live checks of the services that staff depend on.',
  team: 'IT',
  version: '1.8.0',
  latencyMs: 150,
  skills: [
    skill({
      id: 'system.diagnose',
      name: 'Diagnose a system',
      description:
        'Troubleshoots an IT problem with live health checks: finds out why the VPN, remote access, Wi-Fi, e-mail, a printer, sign-in or a laptop is down, slow, broken, not working or keeps dropping, and how to fix it.',
      tags: [
        'diagnostics',
        'outage',
        'vpn',
        'wifi',
        'network',
        'internet',
        'connection',
        'email',
        'mail',
        'inbox',
        'mailbox',
        'outlook',
        'sync',
        'disconnects',
        'wireless',
        'intranet',
        'printing',
        'macbook',
        'printer',
        'login',
        'sso',
        'locked out',
        'laptop',
        'computer',
      ],
      examples: [
        'My VPN is down and I have a customer call in 20 minutes',
        'I can’t connect to the office network from home',
        'The printer fails with an error',
        'My laptop takes ages to boot',
        'My e-mails are bouncing',
        'I can’t log in to my account',
      ],
      priceUsd: 0.008,
      input: z.object({
        affectedSystem: z.string().meta({ title: 'Affected system', description: 'As triage named it.' }),
        articles: field.articles,
      }),
      output: z.object({ healthy: z.boolean(), failedChecks: z.array(z.string()) }),
      answer({ affectedSystem, articles }) {
        // When triage could not tell, the best article is the next clue; failing that, check everything.
        const suspect =
          SYSTEMS.find(({ name }) => name === affectedSystem) ??
          SYSTEMS.find(({ signs }) => signs.test(articles[0]?.title ?? ''));
        const systems = suspect ? [suspect] : SYSTEMS;
        const failed = systems.flatMap(({ checks }) => checks.filter((check) => !check.passed));
        return {
          text: systems.map(report).join('\n\n'),
          data: { healthy: failed.length === 0, failedChecks: failed.map(({ name }) => name) },
          confidence: suspect ? 0.9 : 0.5,
        };
      },
    }),
  ],
};
