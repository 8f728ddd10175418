# `make image` builds the same image without a container engine.
#
# The base needs CA certificates, and the programs listed below: upstream's download pod and
# HyperShift run those in a release's image to copy its manifests out.
ARG BUILDER=golang:1.26
ARG BASE=redhat/ubi9-minimal

FROM --platform=$BUILDPLATFORM ${BUILDER} AS build
ARG TARGETARCH
ARG VERSION
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 GOARCH=${TARGETARCH} go build -trimpath -o /out/ \
    -ldflags "-s -w -X github.com/clusterversionoperator/cluster-version-operator/internal/base/version.stamp=${VERSION}" \
    ./cmd/cluster-version-operator

FROM ${BASE}
RUN for tool in sh bash awk cat cp find grep mkdir mv rm; do command -v "$tool" || { echo "The base image lacks $tool." >&2; exit 1; }; done
COPY --from=build /out/cluster-version-operator /usr/bin/
COPY install/*.yaml /manifests/
COPY bootstrap/*.yaml /bootstrap/
# No USER: OpenShift's installer runs `render` as root. The Deployment names its own user.
ENTRYPOINT ["/usr/bin/cluster-version-operator"]
