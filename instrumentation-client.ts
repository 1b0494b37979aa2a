import { pageNonce } from '@/components/client/nonce';

// Runs before the console's own code, to fit two libraries to the content security policy. Zod would try eval, and
// Radix looks here for the nonce of the style with which a dialog holds the page still.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true }, __webpack_nonce__: pageNonce() });
