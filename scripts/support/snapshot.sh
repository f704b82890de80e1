# shellcheck shell=bash
# Sourced by the scripts that install from git.

# Commits a checkout's files, changed and new ones too, to a new bare repository.
snapshot() (
  cd "$1" || return 1
  local git=(git --git-dir="$2" --work-tree="$1")
  git init --quiet --bare "$2"
  git ls-files -z --cached --others --exclude-standard | "${git[@]}" update-index --add --remove -z --stdin
  "${git[@]}" -c user.name=test -c user.email= commit --quiet --no-verify --no-gpg-sign --message=Snapshot
)
