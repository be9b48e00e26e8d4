# Runs the slow tests, which ci.yml leaves out.
name: weekly

on:
  schedule:
    - cron: "41 5 * * 0"
  workflow_dispatch:

permissions: {}

concurrency:
  group: weekly
  cancel-in-progress: true

jobs:
  checks:
    name: all checks
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      # The kubelet's tests run it in a network namespace, which Ubuntu lets only root make.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test-all
