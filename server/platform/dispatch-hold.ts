import { perPlatform } from './platform';

/** While either is set, this process takes no run from the queue. Runs are still accepted, and wait there. */
export const dispatchHold = perPlatform(() => ({
  /** A restore has not been released. */
  restored: false,
  /** The database went back in time under this process, whose caches cannot be trusted until it restarts. */
  rewound: false,
}));
