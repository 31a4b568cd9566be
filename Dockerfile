# docker buildx build --platform linux/amd64,linux/arm64 --tag REGISTRY/gvkguard:0.1.0 --push .

# Runs on the builder's own architecture and cross-compiles, which is far quicker than emulation.
FROM --platform=$BUILDPLATFORM docker.io/library/rust:1.95-bookworm AS build
ARG TARGETARCH
WORKDIR /source
COPY scripts/build-static scripts/
RUN scripts/build-static --install-toolchain "$TARGETARCH"
COPY Cargo.toml Cargo.lock build.rs LICENSE ./
COPY benches benches
COPY src src
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/source/target,id=gvkguard-$TARGETARCH \
    scripts/build-static "$TARGETARCH" /out

FROM scratch
COPY --from=build /out/gvkguard /out/LICENSE /
USER 65532:65532
EXPOSE 10250 8080
ENTRYPOINT ["/gvkguard"]
CMD ["serve", "--listen=0.0.0.0:10250", "--metrics-listen=0.0.0.0:8080"]
