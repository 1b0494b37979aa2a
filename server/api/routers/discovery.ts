import { router } from '../trpc';

export const discoveryRouter = router({});
