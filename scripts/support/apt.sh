# shellcheck shell=bash
# Sourced by the scripts that need Debian packages.

# Installs those of the named packages that are missing. Fails where it cannot, and never prompts.
apt_install() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  command -v apt-get >/dev/null || return 1
  for package; do
    if [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo --non-interactive "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}
