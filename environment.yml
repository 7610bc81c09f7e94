# What sqlore needs to build and test. tools/dev installs it into .dev/env.
channels:
  - conda-forge
dependencies:
  - gxx=15
  - sysroot_linux-64=2.28
  - cmake>=3.28
  - ninja
  - ccache
  - mold
  - pkg-config
  - python=3.13
  - pip
  - sqlitecpp=3.3
  - libsqlite>=3.45
  - nlohmann_json=3.12
  - yaml-cpp=0.8
  - libcurl=8
  - fmt=12
  - onnxruntime-cpp=1.24.*=*cpu*
  - cli11=2
  - libedit
  - inja=3.5
  - libutf8proc=2
  - xxhash=0.8
  - openssl=3
  - cpp-httplib>=0.43
  - gtest=1.17
  - gmock=1.17
  - benchmark=1.9
