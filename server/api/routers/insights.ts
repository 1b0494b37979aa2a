import { router } from '../trpc';

export const insightsRouter = router({});
