# A server for local chat models. `tools/dev demo --local` installs it into .dev/ollama.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ollama=0.24.*=cpu*
