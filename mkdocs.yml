site_name: instance-catalog
site_dir: build/manual
strict: true
use_directory_urls: false # A bucket, or a folder on disk, has no index pages.
hooks: [tools/manual_site.py]
theme:
  name: mkdocs
  highlightjs: false # It would be fetched from another host.
  color_mode: auto
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start: index.md
  - Guides:
      - guides/get-data.md
      - guides/size-a-cluster.md
      - guides/replace-vms.md
      - guides/check-nodes.md
      - guides/explore.md
      - guides/publish.md
      - guides/operate.md
  - Explanations:
      - explanations/nodes.md
      - explanations/plans.md
      - explanations/prices.md
      - explanations/hardware.md
      - explanations/doubts.md
  - Reference:
      - reference/commands.md
      - reference/library.md
      - reference/schema.md
      - reference/queries.md
      - reference/profiles.md
      - reference/settings.md
      - reference/inputs.md
      - reference/releases.md
      - reference/pages.md
  - Development:
      - CONTRIBUTING.md
      - development/architecture.md
      - development/testing.md
      - CHANGELOG.md
      - CREDITS.md
