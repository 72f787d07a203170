#!/usr/bin/env bash
# Packs a release: one folder, named as the archive is, with the binary, the licence and the manual.
#
#   archive.sh BINARY NAME.tar.gz
#   archive.sh BINARY NAME.zip
#
# Run it in the project's root. The binary keeps its name, which should be tabiya or tabiya.exe.

set -euo pipefail
[[ $# = 2 && "${2##*/}" =~ ^(.+)\.(tar\.gz|zip)$ ]] || { echo "name a binary, and a .tar.gz or .zip" >&2 && exit 2; }

# git writes both formats on every system. In a container the checkout belongs to another user.
git -c safe.directory="$PWD" -c tar.umask=022 archive --output "$2" --prefix "${BASH_REMATCH[1]}/" --add-file "$1" \
    HEAD CHANGELOG.md LICENSE README.md docs
