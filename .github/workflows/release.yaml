name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
  packages: write
jobs:
  release:
    runs-on: ubuntu-24.04
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        run: |
          grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          echo "VERSION=${GITHUB_REF_NAME#v}" >>"$GITHUB_ENV"
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
      - uses: docker/setup-buildx-action@v3
      - name: Binaries
        run: |
          mkdir dist
          for arch in amd64 arm64; do
            docker buildx build --platform "linux/$arch" --output "type=local,dest=out/$arch" .
            ln -s gvkguard "out/$arch/kubectl-gvkguard"
            tar -czf "dist/gvkguard-$VERSION-linux-$arch.tar.gz" -C "out/$arch" gvkguard kubectl-gvkguard LICENSE
          done
      - name: Image
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx build --platform linux/amd64,linux/arm64 --tag "$IMAGE:$VERSION" --push .
      - name: Chart and install.yaml, naming that image
        run: |
          sed -i -e '/No image is published/d' -e "s|repository: gvkguard|repository: $IMAGE|" manifests/chart/values.yaml
          scripts/render-manifests dist
          helm=$(scripts/tool helm 3)
          "$helm" package manifests/chart --version "$VERSION" --destination dist
          "$helm" push "dist/gvkguard-$VERSION.tgz" "oci://$IMAGE/charts"
      - name: Release
        run: |
          scripts/released-binary --digest >dist/source-digest
          cd dist
          rm kustomization.yaml
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes ./* ../SHA256SUMS
