# Debian rather than Alpine: the native addon for file locks is built for glibc.
FROM node:24-bookworm-slim AS base
WORKDIR /app
ENV NEXT_TELEMETRY_DISABLED=1 NPM_CONFIG_UPDATE_NOTIFIER=false

FROM base AS packages
COPY package.json package-lock.json .npmrc ./
# The optional ones are compilers and Prisma's command line, which only the build uses.
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM base AS build
COPY package.json package-lock.json .npmrc ./
COPY scripts/ensure.js scripts/
RUN node scripts/ensure.js packages
COPY . .
RUN npm run build && rm -rf .next/cache

FROM base
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 SIGNALBOX_DATA_DIR=/data
# The program belongs to root, so that the process cannot change it.
COPY --from=packages /app/node_modules node_modules
COPY package.json next.config.mjs LICENSE ./
COPY bin bin
COPY prisma prisma
COPY public public
COPY --from=build /app/dist dist
COPY --from=build /app/.next .next
RUN ln -s /app/bin/signalbox.js /usr/local/bin/signalbox && install -d -o node -g node -m 700 /data
# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["signalbox"]
CMD ["serve"]
