/** Only the name travels in the address, so nobody can make the sign-in page say words of their own. */
export const SSO_PROBLEMS = {
  unreachable:
    'Signalbox could not reach the identity provider. Try again in a moment. If it goes on, tell an admin.',
  misconfigured:
    'Signalbox and the identity provider are not set up to work together. An admin can see why in Settings, under Sign-in.',
  denied:
    'The identity provider did not let you through. Either you cancelled, or you have not been given this application there.',
  stale: 'That sign-in took too long, or began in another window or at another address. Start it again.',
  bad_token:
    'The identity provider’s answer did not pass its checks. An admin can see why in Settings, under Sign-in.',
  too_many_groups:
    'You are in more groups than the identity provider will send, and Signalbox could not fetch them. Ask an admin to have it send only the groups that Signalbox uses.',
  account_exists:
    'An account here already has your e-mail address. An admin can now connect it to your sign-in, in Settings, under People. Then sign in again.',
  disabled: 'Your account here is disabled or has expired. Ask an admin.',
} as const;
export type SsoProblem = keyof typeof SSO_PROBLEMS;

export const SSO_PROVIDER_ID = 'sso';
export const SSO_CALLBACK_PATH = `/api/auth/callback/${SSO_PROVIDER_ID}`;
export const SSO_LOGOUT_PATH = '/api/sso/logout';
