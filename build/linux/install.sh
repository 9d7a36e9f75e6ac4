#!/bin/sh
# Installs the files beside this script. Usage: install.sh [PREFIX]
set -eu
here=$(dirname "$0")
prefix=${1:-$([ "$(id -u)" = 0 ] && echo /usr/local || echo "$HOME/.local")}
mkdir -p "$prefix/bin"
prefix=$(cd "$prefix" && pwd)

# A running copy can be replaced, but not written to.
rm -f "$prefix/bin/asides"
cp -R "$here/bin" "$here/share" "$prefix/"
# A launcher's PATH may lack the prefix.
entry=share/applications/asides.desktop
{ grep -v '^Exec=' "$here/$entry"; printf 'Exec="%s/bin/asides" %%f\n' "$prefix"; } >"$prefix/$entry"
echo "Installed $prefix/bin/asides"
