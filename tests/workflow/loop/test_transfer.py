import numpy as np
import pytest

from quadrat.features.samples import LabelledSamples, Samples
from quadrat.learning.distances import squared_distances
from quadrat.scene.spec import SceneSpec
from quadrat.workflow.experiments.simulation_data import open_simulation_data
from quadrat.workflow.loop import transfer

NO_LABELS = np.empty((0, 200), np.float32), np.empty(0, np.uint8)
WHEAT, WOODS = 13, 14


@pytest.fixture(scope="module")
def ground(pines):
    """Spectra and codes, shuffled."""
    with open_simulation_data(SceneSpec((pines / "image.tif",)), pines / "truth.tif") as data:
        order = np.random.default_rng(0).permutation(len(data.truth.codes))[:4000]
        return data.scene.read_pixels(data.truth.pixels).values[order], data.truth.codes[order]


def earlier(spectra, codes, count=300):
    return transfer.EarlierLabels(
        LabelledSamples.transferred(spectra[:count], codes[:count], np.arange(count)),
        *transfer.band_statistics(spectra),
    )


def own(ground, code, count):
    rows = np.flatnonzero(ground[1] == code)[-count:]
    return ground[0][rows], ground[1][rows]


def test_another_gain_and_haze_are_undone_despite_cloud(ground):
    spectra, codes = ground
    hazy = spectra * np.linspace(0.6, 1.3, 200) + 400
    clouded = np.vstack([hazy, np.full((100, 200), 30_000)])
    carried = transfer.transferred([earlier(*ground)], clouded, *NO_LABELS)
    assert np.median(np.abs(carried.samples.spectra - hazy[:300]) / hazy.std(axis=0)) < 0.05
    np.testing.assert_array_equal(carried.codes, codes[:300])
    assert set(carried.weights) == {1}


def test_a_flight_line_with_another_mix_of_cover_is_not_stretched(ground):
    spectra, codes = ground
    mostly_woods = np.vstack([spectra[codes == WOODS], spectra[300:800]])
    carried = transfer.transferred([earlier(*ground)], mostly_woods, spectra[300:310], codes[300:310])
    assert np.median(np.abs(carried.samples.spectra - spectra[:300])) == 0


def test_labels_fade_as_their_own_class_gets_new_ones(ground):
    weights = []
    for count in (1, 5, 15, 40):
        carried = transfer.transferred([earlier(*ground)], ground[0], *own(ground, WOODS, count))
        weights.append(carried.weights[carried.codes == WOODS].sum())
        assert carried.weights[carried.codes != WOODS].sum() == (ground[1][:300] != WOODS).sum()
    assert weights == sorted(set(weights), reverse=True) and weights[-1] == 0


def test_a_class_that_has_changed_follows_its_new_labels_and_counts_less(ground):
    spectra, codes = own(ground, WHEAT, 3)
    same, harvested = (
        transfer.transferred([earlier(*ground)], ground[0], new, codes)
        for new in (spectra, own(ground, 2, 3)[0])
    )
    wheat = same.codes == WHEAT
    assert harvested.weights[harvested.codes == WHEAT].sum() < same.weights[wheat].sum() / 5
    moved = harvested.samples.spectra[harvested.codes == WHEAT]
    to_old, to_new = (squared_distances(moved, each).mean() for each in (spectra, own(ground, 2, 3)[0]))
    assert to_new < to_old


def test_in_the_end_only_classes_with_no_new_label_are_carried(ground):
    spectra, codes = ground
    rows = np.flatnonzero(codes != WHEAT)[-1000:]
    assert set(transfer.transferred([earlier(*ground)], spectra, spectra[rows], codes[rows]).codes) == {WHEAT}
    assert not len(transfer.transferred([earlier(*ground)], spectra, spectra, codes).codes)


def test_older_scenes_count_less_and_keep_their_groups_apart(ground):
    carried = transfer.transferred([earlier(*ground, 10), earlier(*ground, 20)], ground[0], *NO_LABELS)
    assert sorted(carried.weights) == [0.5] * 10 + [1] * 20
    assert len(set(carried.groups)) == 30


def test_new_cover_is_unfamiliar_until_it_is_labelled(ground):
    spectra, _ = ground
    water = spectra[:50].min(axis=0) * np.random.default_rng(0).normal(0.5, 0.002, (50, 200))
    before = transfer.novelty([earlier(*ground)], spectra, *NO_LABELS)
    after = transfer.novelty([earlier(*ground)], spectra, water[:1], np.array([99]))
    assert (before(Samples(spectra[300:])) > 0.5).mean() < 0.15
    assert before(Samples(water)).min() > 0.9
    assert after(Samples(water)).max() < 0.1


def test_one_label_and_a_constant_band_give_finite_results(ground):
    spectra, codes = ground[0].copy(), ground[1]
    spectra[:, 0] = 7
    arguments = [earlier(spectra, codes, 1)], spectra, spectra[1:3], np.array([codes[0], 0])
    assert np.isfinite(transfer.transferred(*arguments).samples.spectra).all()
    assert np.isfinite(transfer.novelty(*arguments)(Samples(spectra))).all()
