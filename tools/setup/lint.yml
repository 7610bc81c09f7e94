# The linters. `tools/dev lint` installs them into .dev/lint.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=21
  - clang=21
  - shellcheck
