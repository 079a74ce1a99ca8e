name: gglint
description: Checks Oracle GoldenGate parameter files, and annotates the lines at fault

inputs:
  paths:
    description: Files or folders, one on each line
    default: .
  args:
    description: More options for `gglint check`, separated by white space and without quotes
    default: ""
  output-format:
    description: How to print the findings
    default: github
  install:
    description: Whether to build gglint and put it on PATH. Give `false` if it is there already.
    default: "true"

# Inputs reach the shell only through `env`, so none can be run as a command.
runs:
  using: composite
  steps:
    # hashFiles() cannot see an action's own files.
    - id: source
      if: inputs.install == 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock crates -type f -exec cksum {} + | sort | git hash-object --stdin)
        echo "hash=$hash" >>"$GITHUB_OUTPUT"
    - id: cached
      if: inputs.install == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/gglint
        key: gglint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: inputs.install == 'true'
      shell: bash
      run: |
        if [ ! -d "$RUNNER_TEMP/gglint/bin" ]; then
          cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/gglint"
        fi
        echo "$RUNNER_TEMP/gglint/bin" >>"$GITHUB_PATH"
    # Saved now, because a job that fails on a finding saves nothing at its end.
    - if: inputs.install == 'true' && steps.cached.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/gglint
        key: ${{ steps.cached.outputs.cache-primary-key }}
    - shell: bash
      env:
        GGLINT_PATHS: ${{ inputs.paths }}
        GGLINT_ARGS: ${{ inputs.args }}
        GGLINT_FORMAT: ${{ inputs.output-format }}
      run: |
        read -r -d '' -a args <<<"$GGLINT_ARGS" || true
        IFS=$'\n' read -r -d '' -a paths <<<"$GGLINT_PATHS" || true
        gglint check --output-format="$GGLINT_FORMAT" "${args[@]}" -- "${paths[@]}"
