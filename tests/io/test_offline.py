"""Every address here is a server that the test itself runs on the loopback interface."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
import rasterio

from image_files import cube, opened, whole, write_envi, write_raster
from quadrat.io.geometry import read_features
from quadrat.io.grid import Grid
from quadrat.io.offline import is_remote
from quadrat.io.rasters.datasets import reading
from quadrat.messages import QuadratError


@pytest.fixture
def address():
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.client_address)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield f"http://127.0.0.1:{server.server_port}/a.tif"
        server.shutdown()
    assert not requests


def write_vrt(path, source):
    path.write_text(
        '<VRTDataset rasterXSize="53" rasterYSize="37"><VRTRasterBand dataType="UInt16"><SimpleSource>'
        f'<SourceFilename relativeToVRT="1">{source}</SourceFilename>'
        "</SimpleSource></VRTRasterBand></VRTDataset>"
    )
    return path


@pytest.mark.parametrize(
    "form", ["{}", "/vsicurl/{}", "/vsizip//vsicurl/{}", "WMS:{}", 'NETCDF:"{}":x', "zip+{}"]
)
def test_an_address_is_refused_directly_and_through_virtual_rasters(tmp_path, address, form):
    name = form.format(address)
    inner = write_vrt(tmp_path / "inner.tif", name.replace("http", "&#104;ttp"))
    for path in (name, inner, write_vrt(tmp_path / "outer.vrt", inner.name)):
        with pytest.raises(QuadratError, match="offline"):
            opened(path)


def test_a_service_description_is_not_opened(tmp_path, address):
    service = tmp_path / "service.xml"
    service.write_text(f"<GDAL_WMTS><GetCapabilitiesUrl>{address}</GetCapabilitiesUrl></GDAL_WMTS>")
    for path in (service, write_vrt(tmp_path / "a.vrt", service.name)):
        with pytest.raises(QuadratError, match=r"service\.xml"):
            opened(path)


def test_gdal_itself_reaches_no_server(address):
    for name in (address, f"WMTS:{address}"):
        with pytest.raises(QuadratError), reading(Path(name)):
            rasterio.open(name)


def test_vectors_do_not_fetch(tmp_path, address):
    path = tmp_path / "layer.geojson"
    path.write_text(
        f'<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>{address}</SrcDataSource>'
        "</OGRVRTLayer></OGRVRTDataSource>"
    )
    with pytest.raises(QuadratError, match="offline"):
        read_features(path, Grid(9, 9))
    link = f'"crs": {{"type": "link", "properties": {{"href": "{address}"}}}}'
    path.write_text(f'{{"type": "FeatureCollection", {link}, "features": []}}')
    with suppress(QuadratError):
        assert not len(read_features(path, Grid(9, 9)).geometries)


def test_a_local_virtual_raster_opens_and_lists_its_sources(tmp_path):
    source = write_raster(tmp_path / "data/band.tif", cube(1))
    scene = opened(write_vrt(tmp_path / "a.vrt", "data/band.tif"))
    np.testing.assert_array_equal(whole(scene).values, cube(1))
    assert source in scene.files


def test_a_virtual_raster_over_a_missing_short_or_circular_source(tmp_path):
    write_envi(tmp_path / "short.img", cube(1)).write_bytes(bytes(99))
    for source, cause in [("gone.tif", "does not exist"), ("short.img", "truncated"), ("a.vrt", "itself")]:
        with pytest.raises(QuadratError, match=cause):
            opened(write_vrt(tmp_path / "a.vrt", source))


@pytest.mark.parametrize(
    "name", [r"C:\data\a.tif", "C:/data/a.tif", "/home/vsi/a.tif", "/data/10:30/a.tif", "http.tif"]
)
def test_ordinary_paths_are_local(name):
    assert not is_remote(name)
