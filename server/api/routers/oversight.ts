import { router } from '../trpc';

export const oversightRouter = router({});
