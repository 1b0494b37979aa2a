import { router } from '../trpc';

export const queuesRouter = router({});
