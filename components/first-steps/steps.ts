import type { FirstSteps } from '@/server/insights/first-steps';

export interface Step {
  key: keyof FirstSteps['done'];
  title: string;
  about: string;
  href: string;
  action: string;
}

export const ESSENTIAL: Step[] = [
  {
    key: 'agent',
    title: 'Register an agent',
    about: 'Any A2A agent will do. All that it takes is the URL of its card.',
    href: '/catalog/new',
    action: 'Register',
  },
  {
    key: 'answer',
    title: 'Get a first answer',
    about: 'Ask for something that the agent does. The run shows how the answer was reached.',
    href: '/ask',
    action: 'Open Ask',
  },
  {
    key: 'reviewer',
    title: 'Invite a reviewer',
    about: 'A risky action waits for a person, and nobody approves their own request.',
    href: '/settings/people',
    action: 'Open People',
  },
  {
    key: 'useCase',
    title: 'Set your limits',
    about: 'A use case caps what a run may spend and do. Edit General, or add one and give it to a team.',
    href: '/settings/use-cases',
    action: 'Open Use cases',
  },
];

export const OPTIONAL: Step[] = [
  {
    key: 'model',
    title: 'Connect a model provider',
    about: 'A model can then plan requests, and agents can call models inside a run’s budget.',
    href: '/settings/models',
    action: 'Open Models',
  },
  {
    key: 'sso',
    title: 'Connect single sign-on',
    about: 'Your provider’s groups then give people their roles and teams.',
    href: '/settings/sign-in',
    action: 'Open Sign-in',
  },
  {
    key: 'mail',
    title: 'Send e-mail',
    about: 'Invitations, password resets and reviews that wait then reach people outside the console.',
    href: '/settings/notices',
    action: 'Open Notices',
  },
];
