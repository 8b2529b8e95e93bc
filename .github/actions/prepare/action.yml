name: Prepare
description: The pinned toolchain, cargo's cache and, if asked for, what the oracle needs

inputs:
  oracle:
    description: Whether the job runs commands in the sandbox
    default: "false"

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
        echo RUSTUP_TOOLCHAIN=1.95.0 >> "$GITHUB_ENV"
    - uses: Swatinem/rust-cache@v2
      with:
        cache-on-failure: true
    - if: inputs.oracle == 'true'
      shell: bash
      run: |
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        cargo xtask setup
