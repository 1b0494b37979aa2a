import type { Principal } from './principal';
import type { Permission } from './roles';
import type { SignInPolicy } from './sign-in';
import type { SsoProblem } from './sso';

export type Viewer = Principal & {
  teamName: string;
  usesSso: boolean;
  maxKeyDays: number | null;
  permissions: Permission[];
};

/** What the sign-in page offers. */
export interface Doorway {
  needsSetup: boolean;
  /** Null without single sign-on. */
  providerName: string | null;
  passwords: SignInPolicy['passwords'];
  mailsResets: boolean;
}

/** Someone who has signed in, and whose groups give them no role. */
export interface Waiting {
  name: string;
  email: string | null;
  groups: string[];
  helpText: string;
}

export type SsoOutcome<T> = { value: T } | { problem: SsoProblem };

export interface SsoStart {
  authorizationUrl: string;
  clientId: string;
  scope: string;
}

export interface SsoAnswer {
  query: Record<string, string | undefined>;
  /** What next-auth kept in the browser's cookies when the sign-in began. */
  kept: { state?: string; nonce?: string; verifier?: string };
}

/** All that Next's server code may ask of the running product. */
export interface ConsoleHandle {
  /** True under `signalbox demo`. */
  demo: boolean;
  publicUrl: string;
  session: {
    secret: string;
    maxAgeSeconds: number;
    cookie: { name: string; options: { httpOnly: true; sameSite: 'lax'; path: '/'; secure: boolean } };
  };
  /** Resolves to the token of a new session, or rejects with a message for the person. */
  signIn(email: string, password: string, headers: Headers): Promise<string>;
  beginSso(): Promise<SsoOutcome<SsoStart>>;
  /** Its value is the token of a new session. */
  finishSso(answer: SsoAnswer, headers: Headers): Promise<SsoOutcome<string>>;
  signOut(token: string): Promise<void>;
  viewer(cookieHeader: string | undefined): Promise<Viewer | null>;
  waiting(cookieHeader: string | undefined): Promise<Waiting | null>;
  doorway(): Promise<Doorway>;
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
