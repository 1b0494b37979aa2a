import { expect, test } from 'vitest';
import { openApiDocument } from './openapi';
import { operationsOf } from './operations';
import { appRouter } from './router';

/** Why a procedure has no REST route. Whatever else the console can do, a program can. */
const WITHOUT_ROUTE = {
  'access.setup': 'It takes the one-time link in a browser. Automation has SIGNALBOX_BOOTSTRAP_KEY.',
  'access.changePassword': 'A password is typed by its owner, and a key has none.',
  'access.readLink': 'It takes a one-time link in a browser.',
  'access.redeemLink': 'It takes a one-time link in a browser.',
  'access.requestReset':
    'It is for a person who has forgotten their password. Automation makes a link for them.',
  'notices.preferences': 'It is about e-mail to a person, and a key gets none.',
  'notices.savePreferences': 'It is about e-mail to a person, and a key gets none.',
  'policy.useCaseNames': 'It names the options of a filter. GET /use-cases has the use cases.',
  'workflows.skills': 'It completes a name in the editor. GET /agents has the skills.',
  'queues.seedSkills': 'It fills a form. GET /agents has the skills.',
  'evidence.choices': 'It names the options of the search’s filters.',
  'knowledge.overview': 'It fills filters and a form. GET /knowledge/documents has the documents.',
  'knowledge.cited': 'It is the read of one document, with null in place of a 404.',
  'operations.subjects': 'It names the options of a form.',
  'releases.gathering': 'It fills a banner. GET /releases/status has the candidate.',
  'restore.dispatch': 'It fills a banner. GET /restore says the same.',
};

test('each procedure has a REST route or a reason to have none, and never both', () => {
  const unrouted = Object.entries(appRouter._def.procedures).filter(([, { _def }]) => !_def.meta?.openapi);
  expect(unrouted.map(([name]) => name).sort()).toEqual(Object.keys(WITHOUT_ROUTE).sort());
});

test('the routes that the reasons name exist', () => {
  const routes = operationsOf(openApiDocument('')).map(({ name }) => name);
  const named = Object.values(WITHOUT_ROUTE).flatMap((reason) => reason.match(/GET \/[\w/-]+/g) ?? []);
  expect(named.filter((route) => !routes.includes(route))).toEqual([]);
});

test('no route is hidden by an earlier one with a parameter in its place', () => {
  const routes = Object.values(appRouter._def.procedures).flatMap(({ _def: { meta } }) =>
    meta?.openapi ? `${meta.openapi.method} ${meta.openapi.path}` : [],
  );
  const firstMatch = (route) =>
    routes.find((earlier) => new RegExp(`^${earlier.replace(/\{\w+\}/g, '[^/]+')}$`).test(route));
  expect(routes.filter((route) => firstMatch(route) !== route)).toEqual([]);
});
