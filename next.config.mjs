/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  // The address that the server prints; without this, hot reload answers only on localhost.
  allowedDevOrigins: ['127.0.0.1'],
  // `npm run typecheck` covers the console together with the server.
  typescript: { ignoreBuildErrors: true },
  // The package may be built inside another project, whose lockfile must not be taken for the root.
  turbopack: {
    root: import.meta.dirname,
    resolveAlias: { crypto: { browser: './components/evidence/verify/browser-crypto.ts' } },
  },
  outputFileTracingRoot: import.meta.dirname,
  enablePrerenderSourceMaps: false,
  experimental: {
    // Every page is rendered on request, so more build workers would only cost memory.
    cpus: 1,
    turbopackFileSystemCacheForBuild: true,
    turbopackSourceMaps: process.env.NODE_ENV === 'development',
    optimizePackageImports: ['radix-ui'],
  },
};

export default config;
