import { perPlatform } from './platform';

/** While `restored` or `rewound` is set, this process takes no run from the queue. New runs wait there. */
export const dispatchHold = perPlatform(() => ({
  /** A restore has not been released. */
  restored: false,
  /** The database went back in time under this process, whose caches cannot be trusted until it restarts. */
  rewound: false,
  /** This stops nothing. It says that a new request's key is worth looking for among the lost calls. */
  mayHaveLostCalls: false,
}));
