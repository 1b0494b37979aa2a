/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // `npm run typecheck` covers the console together with the server.
  typescript: { ignoreBuildErrors: true },
  // The package may be built inside another project, whose lockfile must not be taken for the root.
  turbopack: { root: import.meta.dirname },
  outputFileTracingRoot: import.meta.dirname,
};

export default config;
