# From the repository's root: docker build --file deploy/Dockerfile --tag tutti .

FROM swift:6.3-bookworm AS build
WORKDIR /source
COPY scripts/install-packages scripts/
COPY deploy/debian-packages deploy/debian-packages
RUN scripts/install-packages build package
COPY . .
RUN deploy/build-package /package

FROM debian:12-slim
# The user is made first, so that its id is the same in every image.
RUN --mount=type=bind,from=build,source=/package,target=/package \
    groupadd --system --gid 844 tutti \
    && useradd --system --uid 844 --gid tutti --home-dir /var/lib/tutti tutti \
    && apt-get update \
    && apt-get install --yes --no-install-recommends curl /package/tutti_*.deb \
    && rm -rf /var/lib/apt/lists/*
USER 844:844
ENV TUTTI_DATA=/var/lib/tutti TUTTI_PORT=8440 TUTTI_HIDE_LINKS=true
VOLUME /var/lib/tutti
EXPOSE 8440
# The port speaks https if it has been given a certificate.
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["sh", "-c", "probe() { curl -fsk --noproxy '*' $1://127.0.0.1:$TUTTI_PORT/healthz; }; probe http || probe https || exit 1"]
ENTRYPOINT ["tutti"]
CMD ["serve"]
