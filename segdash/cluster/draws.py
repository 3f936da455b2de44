"""Random numbers inside kernels: SplitMix64, whose whole state is one number in an array."""

import numpy as np

from segdash.cluster.compiled import kernel


def streams(count: int, *entropy: int) -> np.ndarray:
    """uint64 (count,): a stream per run. A longer list begins with the same streams."""
    return np.random.SeedSequence(entropy).generate_state(count, np.uint64)


@kernel
def scramble(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def uniform(stream: np.ndarray) -> float:
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return np.int64(scramble(stream[0]) >> np.uint64(11)) * 2.0**-53


@kernel
def below(stream: np.ndarray, limit: int) -> int:
    return int(uniform(stream) * limit)
