# Publishes a release every night. docs/guides/publish.md explains the set-up.
# With no variables and no secrets, it scrapes public sources and publishes on GitHub Pages.
# tests/flows/test_nightly_workflow.py runs these steps.
name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Optional. Publish a change that is in doubt, named as in a run's summary (such as aws/prices)
        type: string
      reason:
        description: Why that change is real. It is published in the release
        type: string

permissions: {}

concurrency:
  group: nightly
  cancel-in-progress: false

jobs:
  publish:
    name: publish
    # A repository with neither a bucket nor Pages skips its schedule, rather than fail every night.
    if: vars.CATALOG_RELEASES != '' || toJSON(github.event.repository.has_pages) != 'false' || github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    # The sign-ins last an hour, and a bucket cannot be written without them.
    timeout-minutes: ${{ vars.CATALOG_RELEASES != '' && 55 || 120 }}
    environment: nightly
    permissions:
      contents: read # to check out, and to fetch a backup
      pages: read # to look up the site's address
      id-token: write # to sign in to the clouds by OIDC
    outputs:
      site_url: https://${{ steps.pages.outputs.host }}${{ steps.pages.outputs.base_path }}
      artifact_id: ${{ steps.upload.outputs.artifact_id }}
      pointer: ${{ steps.site.outputs.pointer }}
    env:
      CATALOG_RELEASES: ${{ vars.CATALOG_RELEASES }}
      # Not on Pages: after one failed deployment, a lasting archive would be ahead of the site.
      CATALOG_ARCHIVE: ${{ vars.CATALOG_RELEASES && vars.CATALOG_ARCHIVE }}
      CATALOG_PUBLISH_OFFER: ${{ vars.CATALOG_PUBLISH_OFFER || 'false' }}
      CATALOG_GCP_PROJECT: ${{ secrets.GCP_PROJECT }}
      AZURE_SUBSCRIPTION_ID: ${{ secrets.AZURE_SUBSCRIPTION_ID }}
      AZURE_STORAGE_ACCOUNT_NAME: ${{ vars.AZURE_STORAGE_ACCOUNT_NAME }}
      USES_AWS: ${{ secrets.AWS_ROLE_ARN && 'yes' }}
      USES_GCP: ${{ secrets.GCP_WORKLOAD_IDENTITY_PROVIDER && 'yes' }}
      USES_AZURE: ${{ secrets.AZURE_CLIENT_ID && 'yes' }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false

      - name: Look up the Pages site
        id: pages
        if: env.CATALOG_RELEASES == ''
        uses: actions/configure-pages@45bfe0192ca1faeb007ade9deae92b16b8254a0d # v6.0.0

      - name: Install
        run: |
          python3 -m venv .venv
          .venv/bin/pip install --quiet --constraint constraints.txt '.[s3,gcs,azure,docs]'
          echo "CATALOG_HOME=$RUNNER_TEMP/catalog" >> "$GITHUB_ENV"

      # The published release holds the history.
      - name: Pull the published release
        id: pull
        if: env.CATALOG_RELEASES == ''
        continue-on-error: true
        env:
          # Not base_url, which is plain http unless the site enforces https.
          SITE_URL: https://${{ steps.pages.outputs.host }}${{ steps.pages.outputs.base_path }}
        run: .venv/bin/catalog pull "$SITE_URL" --missing-ok

      # A history starts only where there is neither a site nor a backup. Any doubt ends the run.
      - name: Restore the history if the site lacks it
        if: env.CATALOG_RELEASES == ''
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PULL: ${{ steps.pull.outcome }}
        run: |
          [ -f "$CATALOG_HOME/releases/v1/latest.json" ] && exit
          backup=$(gh release list --exclude-drafts --limit 1000 --json tagName --jq '.[].tagName' |
            sed -n '/^site-backup-/p' | sort | tail -n 1)
          if [ -z "$backup" ]; then
            [ "$PULL" = success ] && exit
            echo "::error::The site's release cannot be read, and there is no backup."
            exit 1
          fi
          echo "::warning::The site gave no release, so tonight's follows $backup."
          mkdir -p "$RUNNER_TEMP/backup"
          gh release download "$backup" --pattern site.tar --output - | tar --extract --directory "$RUNNER_TEMP/backup"
          .venv/bin/catalog pull "$RUNNER_TEMP/backup"

      # A sign-in that fails does not stop the other clouds.
      - uses: aws-actions/configure-aws-credentials@ec61189d14ec14c8efccab744f656cffd0e33f37 # v6.1.0
        id: aws
        if: env.USES_AWS
        continue-on-error: true
        with:
          role-to-assume: ${{ secrets.AWS_ROLE_ARN }}
          aws-region: us-east-1
          mask-aws-account-id: true
      - uses: google-github-actions/auth@7c6bc770dae815cd3e89ee6cdf493a5fab2cc093 # v3.0.0
        id: gcp
        if: env.USES_GCP
        continue-on-error: true
        with:
          workload_identity_provider: ${{ secrets.GCP_WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ secrets.GCP_SERVICE_ACCOUNT }}
      - uses: azure/login@532459ea530d8321f2fb9bb10d1e0bcf23869a43 # v3.0.0
        id: azure
        if: env.USES_AZURE
        continue-on-error: true
        with:
          client-id: ${{ secrets.AZURE_CLIENT_ID }}
          tenant-id: ${{ secrets.AZURE_TENANT_ID }}
          subscription-id: ${{ secrets.AZURE_SUBSCRIPTION_ID }}

      # On an empty machine, `catalog run` cannot tell a failed sign-in from one that was never meant.
      - name: Report a failed sign-in
        if: steps.aws.outcome == 'failure' || steps.gcp.outcome == 'failure' || steps.azure.outcome == 'failure'
        run: echo "::warning::A sign-in failed, so what only that account can see is not refreshed."

      # Accepting a change builds from the last scrape, which only an archive in a bucket still has.
      - name: Scrape and build a release
        if: inputs.accept == '' || env.CATALOG_ARCHIVE == ''
        env:
          PUBLIC: ${{ !env.USES_AWS && !env.USES_GCP && !env.USES_AZURE && 'yes' || '' }}
          OFFER: ${{ env.USES_AZURE && vars.AZURE_OFFER }}
          AZURE_TOKEN_CREDENTIALS: AzureCliCredential
        run: |
          .venv/bin/catalog run ${PUBLIC:+--public} ${OFFER:+"--azure-offer=$OFFER"} ||
            { [ $? = 3 ] && echo "::warning::The scrape left parts stale, missing or in doubt. See the summary."; }

      - name: Accept a change that is in doubt
        if: inputs.accept != ''
        env:
          ACCEPT: ${{ inputs.accept }}
          REASON: ${{ inputs.reason }}
          AZURE_TOKEN_CREDENTIALS: AzureCliCredential
        run: |
          .venv/bin/catalog build --accept="$ACCEPT" --reason="$REASON" ||
            { [ $? = 3 ] && echo "::warning::Other parts are still stale, missing or in doubt. See the summary."; }

      - name: Remove old releases from the bucket
        if: env.CATALOG_RELEASES != ''
        env:
          AZURE_TOKEN_CREDENTIALS: AzureCliCredential
        run: .venv/bin/catalog prune --keep 30

      - name: Write the site
        id: site
        if: env.CATALOG_RELEASES == ''
        env:
          SITE_URL: https://${{ steps.pages.outputs.host }}${{ steps.pages.outputs.base_path }}
        run: |
          # Of Pages' 1,000 MB, ten are left for the manual.
          .venv/bin/catalog export-site "$RUNNER_TEMP/site" --replaces "$SITE_URL" --max-mb 990 ||
            { [ $? = 3 ] && echo "::warning::The site is outgrowing GitHub Pages. See this step's log."; }
          echo "pointer=$(sha256sum < "$RUNNER_TEMP/site/v1/latest.json")" >> "$GITHUB_OUTPUT"

      # A broken link in a fork's manual must not cost a night of history.
      - name: Add the manual to the site
        if: env.CATALOG_RELEASES == ''
        continue-on-error: true
        run: .venv/bin/mkdocs build --site-dir "$RUNNER_TEMP/site/manual"

      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        id: upload
        if: env.CATALOG_RELEASES == ''
        with:
          path: ${{ runner.temp }}/site

      - name: Show the summary
        if: always()
        run: |
          if [ -f "$CATALOG_HOME/summary.md" ]; then
            cat "$CATALOG_HOME/summary.md" >> "$GITHUB_STEP_SUMMARY"
          fi

      - name: Check that a browser can fetch the release from the bucket
        if: env.CATALOG_RELEASES != '' && vars.PUBLIC_URL != ''
        env:
          PUBLIC_URL: ${{ vars.PUBLIC_URL }}
        run: |
          headers() { curl --fail --silent --show-error --header "Origin: https://example.org" --dump-header - --output "$2" "$PUBLIC_URL/v1/$1"; }
          headers latest.json latest.json > pointer.txt
          headers "$(jq --raw-output .datapackage latest.json)" /dev/null > release.txt
          grep --ignore-case '^access-control-allow-origin:' pointer.txt
          grep --ignore-case '^cache-control: no-cache' pointer.txt
          grep --ignore-case '^cache-control:.*immutable' release.txt

  deploy:
    name: deploy
    needs: publish
    if: needs.publish.outputs.pointer != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    environment:
      name: github-pages
      url: ${{ needs.publish.outputs.site_url }}
    permissions:
      actions: read # to fetch the site for its backup
      contents: write # to record the deployment's commit, and to keep backups
      pages: write # to deploy
      id-token: write # to show Pages which branch deploys
    defaults:
      run:
        shell: bash
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      # Pages names a deployment after a commit, and keeps the old site when that name is repeated
      # (actions/deploy-pages#383). The name must be of a commit that the repository has. So each
      # deployment gets its own, without a parent, and actions/deploy-pages cannot be used.
      - name: Make a commit for this deployment
        id: commit
        run: |
          text="Deploy the site of run $GITHUB_RUN_ID, attempt $GITHUB_RUN_ATTEMPT"
          tree=$(jq --null-input --arg text "$text" \
            '{tree: [{path: "deployment.txt", mode: "100644", type: "blob", content: $text}]}' |
            gh api "repos/$GH_REPO/git/trees" --input - --jq .sha)
          sha=$(gh api "repos/$GH_REPO/git/commits" --raw-field message="$text" --raw-field tree="$tree" --jq .sha)
          gh api --method PATCH "repos/$GH_REPO/git/refs/heads/site-deployment" --raw-field sha="$sha" --field force=true --silent ||
            gh api "repos/$GH_REPO/git/refs" --raw-field ref=refs/heads/site-deployment --raw-field sha="$sha" --silent
          echo "sha=$sha" >> "$GITHUB_OUTPUT"

      - name: Deploy the site
        env:
          ARTIFACT_ID: ${{ needs.publish.outputs.artifact_id }}
          COMMIT: ${{ steps.commit.outputs.sha }}
        run: |
          curl --fail --silent --show-error --header "Authorization: bearer $ACTIONS_ID_TOKEN_REQUEST_TOKEN" "$ACTIONS_ID_TOKEN_REQUEST_URL" |
            jq '{artifact_id: (env.ARTIFACT_ID | tonumber), pages_build_version: env.COMMIT, oidc_token: .value}' |
            gh api "repos/$GH_REPO/pages/deployments" --input - --silent

      # The next run starts from whatever the site serves, which can lag behind a deployment.
      - name: Wait until the site serves the new release
        env:
          SITE_URL: ${{ needs.publish.outputs.site_url }}
          POINTER: ${{ needs.publish.outputs.pointer }}
          COMMIT: ${{ steps.commit.outputs.sha }}
        run: |
          for _ in $(seq 80); do
            [ "$(curl --silent --location --max-time 10 "$SITE_URL/v1/latest.json" | sha256sum)" = "$POINTER" ] && exit
            sleep 15
          done
          status=$(gh api "repos/$GH_REPO/pages/deployments/$COMMIT" --jq .status)
          echo "::error::$SITE_URL does not serve the new release. The deployment's status is $status."
          exit 1

      - name: Back up the site, and keep the last seven backups
        env:
          COMMIT: ${{ steps.commit.outputs.sha }}
        run: |
          gh run download "$GITHUB_RUN_ID" --name github-pages
          mv artifact.tar site.tar
          gh release create "site-backup-$(date --utc +%Y%m%dT%H%M%SZ)" site.tar --target "$COMMIT" --prerelease \
            --notes "The site with its price history. The nightly workflow restores from the newest backup if the site is lost."
          gh release list --exclude-drafts --limit 1000 --json tagName --jq '.[].tagName' |
            sed -n '/^site-backup-/p' | sort | head -n -7 |
            xargs --no-run-if-empty --max-args 1 gh release delete --cleanup-tag --yes
