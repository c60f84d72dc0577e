"""What differs on Windows. Each of these must hold everywhere; packaging/windows/wine.sh runs them there."""

import os
import subprocess
import sys
import zipfile

import pytest
import rasterio.shutil

from command_line import quadrat, quadrat_json
from quadrat.cli.main import with_patterns_expanded
from quadrat.examples import NORTH_CAROLINA
from quadrat.io.archives import unpacked
from quadrat.io.folders import cache_folder
from quadrat.io.rasters import netcdf_names
from quadrat.messages import QuadratError
from quadrat.process import take_over_process


def test_patterns_are_expanded_as_a_shell_would(tmp_path):
    folder = tmp_path / "plot [2]"
    folder.mkdir()
    bands = [folder / name for name in ("B2.tif", "B3.tif")]
    for path in (*bands, folder / "DEM.tif"):
        path.touch()
    kept = ["--field=a*", str(folder / "none*.tif"), str(folder / "DEM.tif")]
    assert with_patterns_expanded([str(folder / "B*.tif"), *kept]) == [*map(str, bands), *kept]


@pytest.mark.skipif(sys.platform != "win32", reason="Elsewhere the shell does it")
def test_a_pattern_opens_the_band_files(carolina):
    assert quadrat_json("info", carolina / "lsat7_2000_?0.tif")["bands"] == 6
    assert "does not exist" in quadrat("info", carolina / "none*.tif").err


@pytest.mark.parametrize("folder", ["影像", "café"])
def test_netcdf_4_keeps_its_place_under_any_name(tmp_path, folder):
    rasterio.shutil.copy(NORTH_CAROLINA.images[0], tmp_path / "band.nc", driver="netCDF", format="NC4")
    plain = quadrat_json("info", tmp_path / "band.nc")
    (tmp_path / folder).mkdir()
    moved = quadrat_json("info", (tmp_path / "band.nc").rename(tmp_path / folder / f"{folder}.nc"))
    assert plain["crs"] and (moved["crs"], moved["transform"]) == (plain["crs"], plain["transform"])


def test_netcdf_4_is_refused_where_windows_has_no_plain_name_for_it(tmp_path, monkeypatch):
    monkeypatch.setattr(netcdf_names, "_short_name", str)
    with monkeypatch.context() as patch, pytest.raises(QuadratError, match="Rename"):
        patch.setattr(sys, "platform", "win32")
        netcdf_names.name_for_gdal(tmp_path / "影像.nc", b"\x89HDF\r\n")


def test_conda_keeps_its_own_proj_and_no_other_programs(tmp_path, monkeypatch):
    (tmp_path / "conda/conda-meta").mkdir(parents=True)
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "conda"))
    monkeypatch.setenv("PROJ_DATA", str(tmp_path / "conda/share/proj"))
    monkeypatch.setenv("PROJ_LIB", str(tmp_path / "PostGIS/proj"))
    take_over_process()
    assert "PROJ_DATA" in os.environ and "PROJ_LIB" not in os.environ


def test_a_legend_is_laid_out_although_qt_finds_no_fonts(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    nowhere = {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf"), "QT_QPA_FONTDIR": str(tmp_path)}
    program = (
        "from quadrat.legend import MapClass; from quadrat.render import legend_box, painting;"
        "assert painting.picture(legend_box.LegendBox([MapClass(1, 'Water', '#0000ff')]), 200).height() > 30"
    )
    subprocess.run([sys.executable, "-c", program], env=os.environ | nowhere, check=True)


def test_a_sentinel_2_download_unpacks_within_the_longest_path(tmp_path):
    name = "S2A_MSIL2A_20210713T032051_N0301_R032_T48LWP_20210713T054224"
    band = "GRANULE/L2A_T48LWP_A031632_20210713T032054/IMG_DATA/R10m/T48LWP_20210713T032051_B02_10m.jp2"
    with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
        archive.writestr(f"{name}.SAFE/{band}", "")
    [path] = unpacked(tmp_path / f"{name}.zip").rglob("*.jp2")
    usual_cache = "C:/Users/firstname.lastname/AppData/Local/Quadrat/Cache/"
    assert len(usual_cache + str(path.relative_to(cache_folder()))) < 260
