# A knowledge base for a team. docs/team.md says how to start it and how to let others in.
name: waysign

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: knowledge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to a password for the administrator}
      WAYSIGN_DATABASE_PASSWORD: ${WAYSIGN_DATABASE_PASSWORD:?Set it to a password for the role waysign}
    ports:
      # This server has no TLS, so only its own machine may reach it.
      - 127.0.0.1:5432:5432
    volumes:
      - data:/var/lib/postgresql/data
    configs:
      - source: role
        target: /docker-entrypoint-initdb.d/role.sql
    healthcheck:
      # Over TCP, which is closed while the first start is still making the role.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      retries: 12

configs:
  role:
    content: |
      \getenv password WAYSIGN_DATABASE_PASSWORD
      CREATE ROLE waysign LOGIN PASSWORD :'password';
      CREATE SCHEMA waysign AUTHORIZATION waysign;

volumes:
  data:
