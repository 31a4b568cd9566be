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
    description: Build kustomizations, render charts, and follow Flux, Argo CD and helmfile
    default: "true"
  base:
    description: With rendering, report only what is new since this commit. Empty checks the whole repository
    default: ${{ github.event.pull_request.base.sha }}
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
    - id: release
      shell: bash
      env:
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases
      run: |
        install=$GITHUB_ACTION_PATH/scripts/released-binary status=0
        "$install" "$RELEASES" "$RUNNER_TEMP/gvkguard/bin" || status=$?
        [[ $status == 3 ]] || exit "$status"
        echo "digest=$("$install" --digest)" >>"$GITHUB_OUTPUT"
    # There is a digest only if the source must be built.
    - id: cache
      if: steps.release.outputs.digest != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/gvkguard
        key: gvkguard-${{ runner.os }}-${{ runner.arch }}-${{ steps.release.outputs.digest }}
    - id: build
      if: steps.release.outputs.digest != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cd "$GITHUB_ACTION_PATH"
        cargo +1.95 install --locked --path . --bin gvkguard --root "$RUNNER_TEMP/gvkguard"
    # The build is saved before the check, which may fail the job.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/gvkguard
        key: ${{ steps.cache.outputs.cache-primary-key }}
    # The inputs go through the environment, so that none is ever read as shell code.
    - shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SNAPSHOT: ${{ inputs.snapshot }}
        INPUT_KUBE_VERSION: ${{ inputs.kube-version }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_NETWORK: ${{ inputs.network }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_OUTPUT: ${{ inputs.output }}
      run: |
        flags=(--output "$INPUT_OUTPUT") paths=()
        [[ -z $INPUT_KUBE_VERSION ]] || flags+=(--kube-version "$INPUT_KUBE_VERSION")
        [[ $INPUT_RENDER != true ]] || flags+=(--render)
        if [[ $INPUT_RENDER == true && -n $INPUT_BASE ]]; then
          # actions/checkout fetches only one commit by default, perhaps into a folder below this one.
          first=${INPUT_PATH%%$'\n'*}
          [[ -d $first ]] || first=$(dirname -- "$first")
          if base=$(git -C "$first" rev-parse --quiet --verify --end-of-options "$INPUT_BASE^{commit}") ||
            base=$(git -C "$first" fetch --quiet --no-tags --depth=1 -- origin "$INPUT_BASE" && git -C "$first" rev-parse FETCH_HEAD); then
            flags+=(--base "$base")
          else
            echo "::warning::The base could not be fetched, so the whole repository is checked. Give actions/checkout fetch-depth: 0."
          fi
        fi
        [[ $INPUT_NETWORK != true ]] || flags+=(--network)
        [[ $INPUT_STRICT != true ]] || flags+=(--strict)
        while read -r line; do [[ -z $line ]] || flags+=(--snapshot "$line"); done <<<"$INPUT_SNAPSHOT"
        while read -r line; do [[ -z $line ]] || paths+=("$line"); done <<<"$INPUT_PATH"
        "$RUNNER_TEMP/gvkguard/bin/gvkguard" check "${flags[@]}" -- "${paths[@]}"
