#!/bin/sh
# Installs Quadrat for you alone:  sh THIS_FILE
# or for everyone:                 sudo sh THIS_FILE /usr/local
set -eu

fail() {
    printf '%s\n' "$1" >&2
    exit 1
}

case ${1:-} in -*) fail "Usage: sh $0 [FOLDER]. The folder is ~/.local unless you name another." ;; esac
prefix=${1:-$HOME/.local}
mkdir -p "$prefix/bin" "$prefix/lib" || fail "Nothing can be written to $prefix. Name another folder."
prefix=$(CDPATH='' cd "$prefix" && pwd)
share=$prefix/share
[ $# -gt 0 ] || share=${XDG_DATA_HOME:-$share}
target=$prefix/lib/quadrat
command=$prefix/bin/quadrat

if [ -e "$target" ] && [ ! -f "$target/installed-files" ]; then
    fail "$target is not from this installer, and would be replaced. Move it, or name another folder."
fi
if [ -e "$command" ] && [ "$(readlink "$command")" != "$target/quadrat" ]; then
    fail "$command is from another installation. Remove that one, or name another folder."
fi

# An earlier version stays in place until this one is known to start.
echo "Installing Quadrat in $target"
staging=$(mktemp -d "$prefix/lib/.quadrat-XXXXXX")
trap 'rm -rf "$staging"' EXIT
trap 'exit 1' HUP INT TERM
new=$staging/new
mkdir "$new"
script_lines=$(sed -n '/^exit 0$/{=;q;}' "$0")
tail -n "+$((script_lines + 1))" "$0" | tar -xz --no-same-owner -C "$new" ||
    fail "Quadrat could not be unpacked. Free 1.2 GB of disk space, or download this file again."
"$new/quadrat" --version || fail "This build does not run on this system. Install Quadrat with pip instead."

entry=$share/applications/quadrat.desktop
type=$share/mime/packages/quadrat.xml
icon=$share/icons/hicolor/256x256/apps/quadrat.png
printf '%s\n' "$command" "$entry" "$type" "$icon" >"$new/installed-files"
[ ! -e "$target" ] || mv "$target" "$staging/old"
mv "$new" "$target"

mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}"
ln -sf "$target/quadrat" "$command"
cp "$target/quadrat.xml" "$type"
cp "$target/_internal/quadrat.png" "$icon"
# A desktop entry escapes twice: once for its quoted argument, and once as a value.
quoted=$(printf '%s' "$target/quadrat" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    cat "$target/quadrat.desktop"
    printf 'Exec="%s" window %%F\n' "$quoted"
} >"$entry"
# Not every desktop has these tools or needs them.
update-mime-database "$share/mime" 2>/dev/null || true
update-desktop-database "$share/applications" 2>/dev/null || true

echo "Quadrat is in the applications menu. Its command is $command"
echo "To remove it, run $target/uninstall"
exit 0
