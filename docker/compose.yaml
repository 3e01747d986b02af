# One server on SQLite, with TLS and tokens that are made on the first start. See docs/deployment.md.
name: ird

x-image: &image
  build:
    context: ..
    dockerfile: docker/Dockerfile
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  credentials:
    <<: *image
    entrypoint: ird-credentials /etc/ird/credentials server ${IRD_HOSTS:-}
    healthcheck:
      disable: true
    network_mode: none
    volumes:
      - credentials:/etc/ird

  server:
    <<: *image
    depends_on:
      credentials:
        condition: service_completed_successfully
    environment:
      IRD_SERVER_CREDENTIALS: /etc/ird/credentials
    ports:
      - ${IRD_PUBLISH:-127.0.0.1:50051}:50051
    restart: unless-stopped
    stop_grace_period: 40s
    volumes:
      - store:/var/lib/ird
      - credentials:/etc/ird:ro

volumes:
  credentials:
  store:
