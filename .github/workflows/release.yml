# Attaches the wheel and the VS Code extension to the release of a tag.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/wheel
      - run: scripts/vsix
      - name: Try the wheel on the oldest system that it is for
        run: |
          docker run --rm --volume "$PWD:/src:ro" --workdir /src quay.io/pypa/manylinux_2_28_x86_64 sh -ec '
            /opt/python/cp312-cp312/bin/pip install --no-index --prefix /usr/local dist/*.whl
            warplint test-inputs/fixes/stride_37.cu | grep block-not-warp-multiple'
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
