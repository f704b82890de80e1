# shellcheck shell=bash
# Sourced by the tests that are scripts.

passed=0

# check CLAIM COMMAND...: ends the test unless the command succeeds.
check() {
  local claim=$1
  shift
  said=
  "$@" || { printf 'FAILED: %s\n%s\n' "$claim" "$said" >&2 && exit 1; }
  echo "ok: $claim"
  passed=$((passed + 1))
}

# says TEXT COMMAND...: the command succeeds, and prints the text.
says() { said=$("${@:2}" 2>&1) && [[ $said == *"$1"* ]]; }

# refuses TEXT COMMAND...: the command fails, and prints the text.
refuses() { ! said=$("${@:2}" 2>&1) && [[ $said == *"$1"* ]]; }
