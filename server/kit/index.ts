// What `signalbox/kit` exports.
export { z } from 'zod';
export { Declined, Failed, Unclear, skill } from './agent';
export type { Agent, Call, Outcome, Skill } from './agent';
export { agentHandler, type HandlerOptions } from './handler';
export type { Registration } from './presence';
export { serveAgent, type ServeOptions, type ServedAgent } from './serve';
