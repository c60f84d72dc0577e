# What goes into the bundle. build.py hands this to PyInstaller, with Quadrat's wheel installed.
import pkgutil
import platform
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_delvewheel_libs_directory,
    collect_dynamic_libs,
    copy_metadata,
    get_package_paths,
)

from quadrat import __version__
from quadrat.examples import RESOURCES
from quadrat.io.weights import WEIGHTS
from quadrat.io.weights_setup import EVERY_CHECKPOINT

sys.path.insert(0, SPECPATH)
from icons import write_icons
from notices import write_notices

WORK = Path(workpath)
ON_WINDOWS, ON_MACOS = sys.platform == "win32", sys.platform == "darwin"

# What the libraries can use and Quadrat never does. Readline would also bring in the GPL.
UNUSED_MODULES = [
    *("PIL", "pygments", "setuptools", "pkg_resources", "distutils"),
    *("curses", "readline", "tkinter", "pydoc_data", "pytest", "hypothesis", "geopandas", "pandas", "xarray"),
    *(f"PySide6.Qt{name}" for name in ("Network", "PrintSupport", "Qml", "Quick", "Sql", "Test", "UiTools")),
]
UNUSED_FILES = re.compile(
    r"""
    PySide6/.*plugins/(egldeviceintegrations|generic|networkinformation|tls)/
    | PySide6/.*plugins/imageformats/(lib)?q(gif|icns|pdf|tga|tiff|wbmp|webp)
    | PySide6/.*plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhrdisplay|vnc)
    | PySide6/.*translations/(?!qtbase_zh_CN)
    | virtualkeyboard | Qt6?(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard) | opengl32sw
    | sklearn/(.*/)?(tests|datasets|data)/
    | onnxruntime/capi/libonnxruntime\.
    | \.(pxd|pxi|pyx|tp|c|cpp|h|hpp|lib)$
    """,
    re.VERBOSE,
)
# Every Linux desktop has the rest, and its fonts, themes and graphics drivers need its own versions.
SYSTEM_LIBRARIES = [
    *("libbz2*", "libcrypto*", "libexpat*", "libffi*", "libgomp*", "liblzma*", "libsqlite3*", "libssl*"),
    *("libxcb-cursor*", "libxcb-icccm*", "libxcb-image*", "libxcb-keysyms*", "libxcb-render*"),
    *("libxcb-shape*", "libxcb-util*", "libxcb-xkb*", "libxkbcommon*"),
]

# Quadrat imports commands and classifiers by name, and compiled modules import each other unseen.
modules, data, libraries = [], [], collect_dynamic_libs("libsvm", search_patterns=["clib.*"])
for package in ("quadrat", "rasterio", "pyogrio"):
    folder = get_package_paths(package)[1]
    found = (module.name for module in pkgutil.walk_packages([folder], f"{package}."))
    modules += [name for name in found if not re.search(r"\.(tests|rio|__main__)\b", name)]
    data += collect_data_files(package, excludes=["tests"])
    data, libraries = collect_delvewheel_libs_directory(package, datas=data, binaries=libraries)

# Only its catalogue of indices is read.
data += collect_data_files("spyndex", includes=["data/*.json"])

# For `batch --scheduler`: Dask's client finds its transports in this metadata, and compares versions by it.
for package in ("dask", "distributed", "cloudpickle", "msgpack", "numpy", "toolz", "tornado"):
    data += copy_metadata(package)

for checkpoint in EVERY_CHECKPOINT:
    WEIGHTS.require(checkpoint)
    data.append((str(WEIGHTS.path_of(checkpoint)), "quadrat/resources/weights"))

analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    binaries=libraries,
    datas=data,
    hiddenimports=modules,
    excludes=UNUSED_MODULES,
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(SYSTEM_LIBRARIES)
files = [
    entry
    for entry in analysis.binaries + analysis.datas
    if not UNUSED_FILES.search(Path(entry[0]).as_posix())
]

write_icons(RESOURCES / "icon.svg", WORK)
sources = [Path(source) for _, source, _ in (*analysis.pure, *analysis.scripts, *files) if source]
write_notices(sources, [checkpoint.repository for checkpoint in EVERY_CHECKPOINT], WORK / "licences")
files += [*Tree(str(WORK / "licences"), "licences"), ("quadrat.png", str(WORK / "quadrat.png"), "DATA")]

archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        archive,
        analysis.scripts,
        [("X utf8", None, "OPTION")],
        name=name,
        console=console,
        icon=str(WORK / "quadrat.ico") if ON_WINDOWS else None,
        exclude_binaries=True,
        upx=False,
    )


# Only on Windows must a program choose between having a console and having none.
programs = [program("quadrat", console=not ON_MACOS)]
if ON_WINDOWS:
    programs.append(program("quadrat-window", console=False))
bundle = COLLECT(*programs, files, name="quadrat", upx=False)

if ON_MACOS:
    BUNDLE(
        bundle,
        name="Quadrat.app",
        icon=str(WORK / "quadrat.icns"),
        bundle_identifier="app.quadrat.Quadrat",
        version=__version__,
        info_plist={
            "CFBundleLocalizations": ["en", "zh-Hans"],
            "LSApplicationCategoryType": "public.app-category.productivity",
            # pip chose the libraries for the system that builds.
            "LSMinimumSystemVersion": f"{platform.mac_ver()[0].partition('.')[0]}.0",
        },
    )
