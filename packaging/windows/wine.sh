#!/usr/bin/env bash
# Runs Quadrat on a real Windows Python, with the pinned Windows wheels, under Wine. Written for Debian 12.
#
#   apt-get install --no-install-recommends wine wine64 binutils-mingw-w64-x86-64 fonts-dejavu-core nsis xvfb
#   packaging/windows/wine.sh setup                      # also needs micromamba and uv
#   packaging/windows/wine.sh test tests/io              # pytest's arguments
#   xvfb-run packaging/windows/wine.sh python -m quadrat
#   packaging/windows/wine.sh build FOLDER               # the bundle and its installer; FOLDER has the weights
#   xvfb-run packaging/windows/wine.sh check             # packaging/check, on that installer
#   packaging/windows/wine.sh run PROGRAM.exe ...
#
# Everything is kept in $QUADRAT_WINE, by default build/wine.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(realpath --canonicalize-missing "${QUADRAT_WINE:-$root/build/wine}")
windows=$work/prefix/drive_c/windows

on_drive() { printf 'Z:%s' "${1//\//\\}"; }

export WINEPREFIX=$work/prefix WINEDLLOVERRIDES='mscoree,mshtml=' WINEDEBUG=${WINEDEBUG:--all}
export LC_ALL=C.UTF-8
# Wine drops variables that start with QT_, and strips WINE from these.
for name in ${!QT_@}; do export "WINE$name=${!name}"; done
for name in QUADRAT_TEST_DATA QUADRAT_WEIGHTS; do
    if [[ -v $name ]]; then export "$name=$(on_drive "$(realpath "${!name}")")"; fi
done
unset PYTHONPATH

# Windows programs can use only pipes as their standard streams.
run() { wine "$@" < <(:) 2>&1 | cat; }

python() {
    WINEPATH="$(on_drive "$work/python");$(on_drive "$work/python/Library/bin")" \
PYTHONPATH=$(on_drive "${code:-$root/app}") run "$work/python/python.exe" "$@"
}

# Makes a system library that only passes calls on, from lines of NAME = LIBRARY.FUNCTION.
forward() {
    { echo EXPORTS && cat; } >"$work/$1.def"
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$windows/system32/$1.dll" "$work/$1.def"
}

prefer_native() { run reg add 'HKCU\Software\Wine\DllOverrides' /v "$1" /d native,builtin /f; }

setup() {
    [[ -e $work/python/conda-meta ]] ||
        micromamba create -y --platform win-64 -p "$work/python" -c conda-forge python=3.11
    [[ -e $work/icu/conda-meta ]] ||
        micromamba create -y --platform win-64 -p "$work/icu" -c conda-forge icu=78
    uv pip install --quiet --python-platform windows --python-version 3.11 --only-binary :all: \
        --target "$work/python/Lib/site-packages" --constraint "$root/packaging/constraints.txt" \
        --requirement "$root/pyproject.toml" --extra test --extra bundle --extra libsvm
    run wineboot --init
    run winecfg -v win10
    cp /usr/share/fonts/truetype/dejavu/*.ttf "$windows/Fonts"

    # NumPy needs functions that only Microsoft's own C library has; conda's Python brings it.
    cp --remove-destination "$work/python/ucrtbase.dll" "$windows/system32"
    prefer_native ucrtbase

    # Windows 10 has two libraries that Wine 8 lacks: Rust takes random numbers from one, and Qt uses ICU.
    echo 'ProcessPrng = advapi32.SystemFunction036' | forward bcryptprimitives
    cp "$work"/icu/Library/bin/icu{uc,dt}78.dll "$windows/system32"
    x86_64-w64-mingw32-objdump -p "$windows/system32/icuuc78.dll" |
        sed -nE 's/.*\] (ucnv_\w+)_78\b.*/\1 = icuuc78.\1_78/Ip' | forward icuuc
    # Qt finds no screen, since Wine aborts when asked for its colour profile. This answers 0: there is none.
    printf '%s = ntdll.RtlGetCurrentTransaction\n' OpenColorProfileW WcsCreateIccProfile \
        GetColorProfileFromHandle CloseColorProfile | forward mscms
    prefer_native mscms
}

# The steps of build.py, but with Linux's uv and NSIS. zlib packs several times faster than LZMA.
build() {
    rm -rf "$work/wheel"
    uv pip install --quiet --no-deps --target "$work/wheel" "$root"
    QUADRAT_WEIGHTS=$(on_drive "$(realpath "$1")") code=$work/wheel python -m PyInstaller --noconfirm \
        --log-level=WARN --workpath "$(on_drive "$work")" --distpath "$(on_drive "$work/bundle")" \
        "$(on_drive "$root/packaging/quadrat.spec")"
    PYTHONPATH=$root/packaging:$root/app python3 -c 'import build, quadrat, sys
work = build.Path(sys.argv[1])
print(build.pack_for_windows(work, work, quadrat.__version__, TARGET="amd64-unicode", COMPRESSOR="zlib"))' "$work"
}

case ${1:-} in
setup | build | python | run) "$@" ;;
check) python "$(on_drive "$root/packaging/check")" "$(on_drive "$work"/Quadrat-*.exe)" "${@:2}" ;;
test) cd "$root" && python -m pytest -p no:cacheprovider "${@:2}" ;;
*) sed -n '2,/^set/s/^# \?//p' "$0" && exit 2 ;;
esac
