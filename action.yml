name: gvkguard
description: Checks that a repository's manifests need only APIs which its clusters serve
branding:
  icon: shield
  color: blue
inputs:
  path:
    description: The files and folders to check, one on each line
    default: .
  snapshot:
    description: Files from `gvkguard snapshot`, or folders of them, one on each line
    default: ""
  kube-version:
    description: Check as if the clusters ran this release of Kubernetes
    default: ""
  render:
    description: Build kustomizations, render charts, and follow Flux and Argo CD
    default: "true"
  network:
    description: Let rendering pull charts and remote bases
    default: "false"
  strict:
    description: Fail for warnings too, and for whatever could not be rendered
    default: "false"
  output:
    description: The output format
    default: github
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "digest=$(find Cargo.* build.rs src -type f | sort | xargs sha256sum | sha256sum | cut -c1-32)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/gvkguard
        key: gvkguard-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cd "$GITHUB_ACTION_PATH"
        cargo +1.95 install --locked --path . --bin gvkguard --root "$RUNNER_TEMP/gvkguard"
    # The inputs go through the environment, so that none is ever read as shell code.
    - shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SNAPSHOT: ${{ inputs.snapshot }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_NETWORK: ${{ inputs.network }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_OUTPUT: ${{ inputs.output }}
      run: |
        flags=(--output "$INPUT_OUTPUT") paths=()
        [[ -z $INPUT_KUBE_VERSION ]] || flags+=(--kube-version "$INPUT_KUBE_VERSION")
        [[ $INPUT_RENDER != true ]] || flags+=(--render)
        [[ $INPUT_NETWORK != true ]] || flags+=(--network)
        [[ $INPUT_STRICT != true ]] || flags+=(--strict)
        while read -r line; do [[ -z $line ]] || flags+=(--snapshot "$line"); done <<<"$INPUT_SNAPSHOT"
        while read -r line; do [[ -z $line ]] || paths+=("$line"); done <<<"$INPUT_PATH"
        "$RUNNER_TEMP/gvkguard/bin/gvkguard" check "${flags[@]}" -- "${paths[@]}"
