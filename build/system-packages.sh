#!/bin/sh
# Installs the system packages that a job needs and the machine lacks.
# Usage: system-packages.sh build|test|windows
set -eu

missing=""
want() { command -v "$1" >/dev/null 2>&1 || missing="$missing $2"; }

case "$(uname -s)-$1" in
Linux-build)
	want gcc build-essential
	want pkg-config pkg-config
	pkg-config --exists gtk+-3.0 2>/dev/null || missing="$missing libgtk-3-dev"
	pkg-config --exists webkit2gtk-4.1 2>/dev/null || missing="$missing libwebkit2gtk-4.1-dev"
	;;
Linux-test)
	want git git
	want pgrep procps
	want Xvfb xvfb
	want xauth xauth
	want xdotool xdotool
	want xclip xclip
	want import imagemagick
	want dbus-run-session dbus
	want dbus-launch dbus-x11
	want gnome-keyring-daemon gnome-keyring
	want chromium "chromium fonts-dejavu-core"
	;;
Linux-windows) want makensis nsis ;;
esac
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null 2>&1; then
	echo "Install your system's equivalents of these Debian packages, then try again:$missing" >&2
	exit 1
fi
as_root=""
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # The list is split on purpose.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
