import { asking, eventsOfRoute, openAi, routeTo, sendJson, startModel } from '../../../testing/models';

export const lastText = (body) => body.messages.at(-1).content;
export const down = (_body, response) => sendJson(response, { error: { message: 'Overloaded' } }, 503);
export const parameters = {
  type: 'object',
  properties: { to: { type: 'string' } },
  required: ['to'],
  additionalProperties: false,
};
export const TOOLS = [{ type: 'function', function: { name: 'send', parameters, strict: true } }];
export const FORMAT = { type: 'json_schema', json_schema: { name: 'reply', schema: parameters } };

export function gatewayOf(box) {
  const model = (handler, settings) => startModel(box.admin.rest, handler, settings);
  const route = (models, settings) => routeTo(box.admin.rest, models, settings);
  const events = (key) => eventsOfRoute(box.platform.db, key);
  const facts = async (key) => (await events(key)).map(({ data }) => data);
  const create = (...args) => openAi(box.url).chat.completions.create(asking(...args));
  return { model, route, events, facts, create };
}
