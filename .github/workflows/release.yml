name: Release

on:
  push:
    tags: ["v*", "seams-*-v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  bundle:
    if: startsWith(github.ref_name, 'v')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python scripts/check_versions.py --tag "$GITHUB_REF_NAME"
      - run: pipx run hatch build -t custom
      - run: pipx run hatch build -t wheel
      - name: Stamp this release's address into install.sh
        run: python scripts/stamp_installer.py "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME/seams-${GITHUB_REF_NAME#v}.zip" dist/install.sh
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/seams-*.zip dist/seams-*.zip.sha256 dist/seams-*.whl dist/install.sh
        env:
          GH_TOKEN: ${{ github.token }}

  package:
    if: startsWith(github.ref_name, 'seams-')
    needs: test
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python scripts/check_versions.py --tag "$GITHUB_REF_NAME"
      - run: pipx run build --outdir dist "packages/${GITHUB_REF_NAME%-v*}"
      - uses: pypa/gh-action-pypi-publish@release/v1
