# One server on SQLite, with TLS and tokens that are made on the first start. See docs/hosting.md.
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
    # The keys that make and prove callers stay in a volume that the server never sees. Any that are
    # in the server's volume are moved out.
    entrypoint:
      - bash
      - -ec
      - |
        all=/var/lib/ird/credentials served=/etc/ird/credentials
        [[ -d $$all || ! -d $$served ]] || cp -a $$served $$all
        ird-credentials $$all server ${IRD_HOSTS:-}
        mkdir -p $$served
        rm -f $$served/{ca.key,{robot,designer}.{key,pem}}
        cp -p $$all/{ca.pem,server.{key,pem},*.token} $$served
    healthcheck:
      disable: true
    network_mode: none
    volumes:
      - authority:/var/lib/ird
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
  authority:
  credentials:
  store:
