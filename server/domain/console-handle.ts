import type { Principal } from './principal';
import type { Permission } from './roles';

export type Viewer = Principal & { teamName: string; permissions: Permission[] };

/** All that Next's server code may ask of the running product. */
export interface ConsoleHandle {
  /** True under `signalbox demo`. */
  demo: boolean;
  session: {
    secret: string;
    maxAgeSeconds: number;
    cookie: { name: string; options: { httpOnly: true; sameSite: 'lax'; path: '/'; secure: boolean } };
  };
  /** Resolves to the token of a new session, or rejects with a message for the person. */
  signIn(email: string, password: string): Promise<string>;
  signOut(token: string): Promise<void>;
  viewer(cookieHeader: string | undefined): Promise<Viewer | null>;
  needsSetup(): Promise<boolean>;
}

// Next bundles its own copy of every module, so the two sides can meet only on the global object.
const shared = globalThis as { signalbox?: ConsoleHandle };

export function setConsoleHandle(handle: ConsoleHandle): void {
  shared.signalbox = handle;
}

export function consoleHandle(): ConsoleHandle {
  if (!shared.signalbox) throw new Error('The console runs inside Signalbox. Start it with `npm run dev`.');
  return shared.signalbox;
}
