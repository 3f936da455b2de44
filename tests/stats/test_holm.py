import numpy as np

from segdash.stats.holm import holm


def test_holm_steps_down_never_falls_and_skips_missing_tests():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6, 0.005]))
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.6, 0.025])
