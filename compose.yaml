name: signalbox

services:
  signalbox:
    build: .
    image: signalbox
    # Any other setting goes in .env.
    env_file:
      - path: .env
        required: false
    environment:
      PORT: 3000
      DATABASE_URL: postgres://signalbox@postgres/signalbox
      # Apart from the address, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put a password for the database in .env}
      SIGNALBOX_PUBLIC_URL: ${SIGNALBOX_PUBLIC_URL:-http://localhost:3000}
    ports:
      - ${SIGNALBOX_PUBLISH:-127.0.0.1:3000}:3000
    # For agents that run on the host. Docker Desktop has this name already, and Docker Engine does not.
    extra_hosts: ['host.docker.internal:host-gateway']
    volumes:
      # It holds the key file, without which the database cannot be read.
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: signalbox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a password for the database in .env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP: while it first sets itself up, it answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, signalbox]
      interval: 5s
      retries: 24
    shm_size: 256mb
    restart: unless-stopped

volumes:
  data:
  database:
