"""Samples with dates meet only the images that they hold for."""

from datetime import date

import numpy as np
import pytest
import shapely

from image_files import cube, opened, write_raster
from label_files import PLAIN, UTM, write_vector
from quadrat.io.labels.label_set import LabelOptions
from quadrat.messages import QuadratError
from quadrat.scene.label_reading import read_labels

IN_2021 = LabelOptions(label_date="2021-06-14")


def samples(folder, first, second, headings="start_date;end_date"):
    """The same pixel is maize in the first period and wheat in the second."""
    path = folder / "samples.csv"
    path.write_text(f"row;column;label;{headings}\n1;1;maize;{first}\n1;1;wheat;{second}\n")
    return path


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d 00:00", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%y", "%b %d, %Y", "%Y%m%d", "%Y-%m", "%Y"],
)
def test_dates_as_people_write_them(tmp_path, form):
    periods = (f"{date(year, 1, 1):{form}};{date(year, 12, 31):{form}}" for year in (2020, 2021))
    labels = read_labels(samples(tmp_path, *periods, "Start Date;End Date"), PLAIN, IN_2021)
    assert labels.counts == {"maize": 0, "wheat": 1} and "2021-06-14: 1" in str(labels.notes[-1])


def test_a_spreadsheet_s_counts_of_days(tmp_path):
    assert read_labels(samples(tmp_path, "43831;44360", "44361;44561"), PLAIN, IN_2021).counts["maize"] == 0


def test_a_series_takes_the_period_that_holds_most_of_it(tmp_path):
    days = ("2020-09-20", "2021-01-15", "2021-06-14")
    scene = opened(*(write_raster(tmp_path / f"image_{day}.tif", cube()) for day in days))
    labels = read_labels(samples(tmp_path, "2019-10-01;2020-09-30", "2020-10-01;"), scene)
    assert labels.counts == {"maize": 0, "wheat": 1}


@pytest.mark.parametrize(
    ("first", "second", "options", "cause"),
    [
        ("2020-01-01;2020-12-31", "2021-01-01;2021-12-31", LabelOptions(), "date is not known"),
        ("2018;2018", "2019;2019", IN_2021, "No sample"),
        ("01/02/2021;01/03/2021", "01/04/2021;01/09/2021", IN_2021, "day/month"),
        ("spring;2021", "2021;2021", IN_2021, "“spring”.* is not a date"),
    ],
)
def test_doubts_are_asked_about(tmp_path, first, second, options, cause):
    path = samples(tmp_path, first, second)
    with pytest.raises(QuadratError, match=cause):
        read_labels(path, PLAIN, options)
    with pytest.raises(QuadratError, match="1 are claimed by two classes"):
        read_labels(path, PLAIN, LabelOptions(label_date="any"))


def test_a_year_is_a_period_only_where_places_were_sampled_again(tmp_path):
    assert read_labels(samples(tmp_path, 2020, 2021, "Year"), PLAIN, IN_2021).counts["maize"] == 0
    points = shapely.points(np.transpose(UTM.to_map([1.5, 5.5], [1.5, 5.5])))
    fields = {"class": ["oak", "pine"], "year": [1950, 2021]}
    planted = write_vector(tmp_path / "planted.gpkg", points, fields, UTM.crs.to_string())
    assert read_labels(planted, UTM, IN_2021).counts == {"oak": 1, "pine": 1}
    twice = write_vector(tmp_path / "twice.gpkg", points[[0, 0]], fields, UTM.crs.to_string())
    assert read_labels(twice, UTM, IN_2021).counts == {"oak": 0, "pine": 1}
