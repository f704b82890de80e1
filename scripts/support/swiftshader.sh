# shellcheck shell=bash
# Sourced by scripts/test. SwiftShader is a second software Vulkan driver, beside lavapipe.

# Prints the full path of SwiftShader's ICD file in a folder, after fetching it if need be.
# Debian has it only inside Chromium, so its two files are unpacked and nothing is installed.
fetch_swiftshader() (
  mkdir -p "$1" && cd "$1" || return 1
  if [[ ! -e chromium/vk_swiftshader_icd.json ]]; then
    command -v apt-get >/dev/null || return 1
    trap 'rm -rf download' EXIT
    mkdir -p download/lists/partial
    # Lists of its own need no root, and the system's may be stale or absent.
    local apt=(apt-get -qq -o "Dir::State::Lists=$PWD/download/lists" -o "Dir::Cache=$PWD/download" -o APT::Sandbox::User=root)
    (cd download && "${apt[@]}" update && "${apt[@]}" download chromium-common) >&2 &&
      dpkg-deb --fsys-tarfile download/chromium-common_*.deb | tar --extract --directory=download --wildcards '*swiftshader*' &&
      mv download/usr/lib/chromium . || return 1
  fi
  echo "$PWD/chromium/vk_swiftshader_icd.json"
)
