#!/bin/sh
# Prints the notices, then the licence of every Go module and npm package in the app.
set -eu
cat NOTICE.md
show() {
	printf '\n\n======== %s\n\n' "$1"
	find "$2" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
}
show Go "$(go env GOROOT)"
for os in linux windows darwin; do
	GOOS=$os go list -e -deps -tags desktop,production,webkit2_41 -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' .
done | sort -u | while read -r module folder; do show "$module" "$folder"; done
(cd frontend && npm ls --omit=dev --all --parseable) | tail -n +2 | sort | while read -r folder; do show "${folder##*/node_modules/}" "$folder"; done
