# From the project's root: docker build -f docker/Dockerfile -t ird-server .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
# The packages come first, so that a change to the sources reuses their layer.
COPY tools/common.sh tools/
COPY tools/packages/build*.txt tools/packages/package.txt tools/packages/
RUN bash -ec 'source tools/common.sh; need build package'
COPY . .
RUN ./dev build ird-server \
 && cmake --install build --component server --strip --prefix /staged \
 && mkdir debian && touch debian/control \
 && dpkg-shlibdeps -O /staged/bin/ird-server | sed 's/^shlibs:Depends=//' >/libraries

FROM ${BASE}
COPY --from=build /libraries /tmp/libraries
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get satisfy -y -qq --no-install-recommends "$(cat /tmp/libraries)" openssl \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/libraries \
 && useradd --uid 10001 --user-group --no-log-init --home-dir /var/lib/ird --shell /usr/sbin/nologin ird \
 && install -d -o ird -g ird -m 700 /var/lib/ird /etc/ird
COPY --from=build /staged/bin/ /usr/local/bin/

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/ird
VOLUME /var/lib/ird
# Beyond loopback the server starts only with credentials, or with --insecure.
ENV IRD_STORE=/var/lib/ird/ird.db \
    IRD_SERVER_LISTEN=0.0.0.0:50051 \
    IRD_SERVER_HEALTH_LISTEN=127.0.0.1:50052
EXPOSE 50051
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["ird-server", "--check-health"]
ENTRYPOINT ["ird-server"]
