import { registrationSchema } from '../../registry/inputs';
import { registerAgent, registeredSchema } from '../../registry/register';
import { procedure, rest, router } from '../trpc';

export const agentsRouter = router({
  register: procedure
    .meta(rest('POST', '/agents', 'Register an agent, or a new version of one'))
    .input(registrationSchema)
    .output(registeredSchema)
    .mutation(({ ctx, input }) => registerAgent(ctx.caller, input)),
});
