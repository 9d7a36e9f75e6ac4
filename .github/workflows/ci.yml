name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian packages the Chromium that the journeys use.
    container:
      image: node:20-bookworm
      # An aside's private view needs namespaces, and a temporary folder that is not itself an overlay.
      options: --privileged --volume /tmp
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: echo 0 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns
      - run: git config --global --add safe.directory "$PWD" && .ci/run
