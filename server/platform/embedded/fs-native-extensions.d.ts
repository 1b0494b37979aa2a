// Pinned to 1.4, which ships no types: 1.6 crashes Node 20 as it loads.
declare module 'fs-native-extensions' {
  /** Takes an exclusive advisory lock on an open file, or answers false when another holds one. */
  export function tryLock(fd: number): boolean;
}
