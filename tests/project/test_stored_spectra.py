import io

import numpy as np

from quadrat.project.stored_spectra import StoredSpectra


def test_spectra_that_format_1_saved_with_numpy_2_0_open():
    spectra = StoredSpectra(np.array([3, 8]), np.eye(2), np.arange(2), np.ones(2), np.full(2, 5.0))
    content = io.BytesIO()
    np.savez(content, stray=False, **vars(spectra))
    for saved in (content.getvalue(), spectra.to_bytes()):
        np.testing.assert_equal(vars(StoredSpectra.from_bytes(saved)), vars(spectra))
