"""Fair order-9 sampling in vectorised NumPy: what a researcher would write without starmaze.

    python numpy_baseline.py KEYS [SEED]

It draws the same key stream and prints what yardstick.c prints. Arrays have the keys along their
last axis, so that every operation runs over long contiguous rows.
"""

import sys
import time
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

ORDER = 9
CORNERS = 1 << ORDER
WORDS = ORDER * CORNERS // 64
MOST_CYCLES = 2560
BATCH = 1024
ROTATIONS = [(10, 26), (11, 21), (13, 27), (23, 5), (6, 20), (17, 11), (25, 10), (18, 20)]

Words = NDArray[np.uint32]
Digits = NDArray[np.uint8]
Counts = NDArray[np.int64]


def rotate(x: Words, bits: int) -> Words:
    return (x << np.uint32(bits)) | (x >> np.uint32(32 - bits))


def threefry(seed: int, indices: NDArray[np.uint64]) -> list[Words]:
    key = [seed & 0xFFFFFFFF, seed >> 32, 1 << 31, ORDER]
    key.append(0x1BD11BDA ^ key[0] ^ key[1] ^ key[2] ^ key[3])
    counter = [indices, indices >> np.uint64(32), np.zeros_like(indices), np.zeros_like(indices)]
    x = [word.astype(np.uint32) + np.uint32(key[i]) for i, word in enumerate(counter)]
    for step in range(20):
        pairs = [(0, 3), (2, 1)] if step % 2 else [(0, 1), (2, 3)]
        for (a, b), bits in zip(pairs, ROTATIONS[step % 8], strict=True):
            x[a] = x[a] + x[b]
            x[b] = rotate(x[b], bits) ^ x[a]
        if step % 4 == 3:
            injection = step // 4 + 1
            x = [word + np.uint32(key[(injection + i) % 5]) for i, word in enumerate(x)]
            x[3] = x[3] + np.uint32(injection)
    return x


def draw(seed: int, indices: NDArray[np.uint64]) -> Digits:
    """The keys' digits, indexed by dimension, edge and key."""
    s0, s1, s2, s3 = threefry(seed, indices)
    words = np.empty((WORDS, len(indices)), "<u4")
    for word in words:
        word[:] = rotate(s0 + s3, 7) + s0
        shifted = s1 << np.uint32(9)
        s0, s1, s2, s3 = s0 ^ s3 ^ s1, s1 ^ s2 ^ s0, s2 ^ s0 ^ shifted, rotate(s3 ^ s1, 11)
    octets = np.ascontiguousarray(words.view(np.uint8).reshape(WORDS, -1, 4).transpose(0, 2, 1))
    bits = (octets[:, :, None, :] >> np.arange(8, dtype=np.uint8)[:, None]) & np.uint8(1)
    return bits.reshape(ORDER, CORNERS // 2, -1)


def coverage(digits: Digits) -> Counts:
    keys = digits.shape[-1]
    patterns = np.repeat(np.arange(CORNERS, dtype=np.uint16), keys).reshape(CORNERS, keys)
    for d in range(ORDER):
        ends = patterns.reshape(-1, 2, 1 << d, keys)
        ends ^= digits[d].reshape(-1, 1, 1 << d, keys) * np.uint16(1 << d)
    seen = np.zeros(keys * CORNERS, np.uint8)
    seen[patterns + np.arange(keys) * CORNERS] = 1
    counts: Counts = seen.reshape(keys, CORNERS).sum(axis=1, dtype=np.uint16).astype(np.int64)
    return counts


def cycles(digits: Digits) -> Counts:
    keys = digits.shape[-1]
    total = np.zeros(keys, np.int64)
    for i, j in combinations(range(ORDER), 2):
        along_i = digits[i].reshape(-1, 2, 1 << (j - 1 - i), 1 << i, keys)
        along_j = digits[j].reshape(-1, 1 << (j - 1 - i), 2, 1 << i, keys)
        a, b, c, d = along_i[:, 0], along_i[:, 1], along_j[:, :, 0], along_j[:, :, 1]
        total += ((a ^ b) & (a ^ c) & (c ^ d)).reshape(-1, keys).sum(axis=0, dtype=np.uint8)
    return total


def main() -> None:
    keys, seed = int(float(sys.argv[1])), int(sys.argv[2]) if len(sys.argv) > 2 else 1
    by_coverage, by_cycles = np.zeros(CORNERS + 1, np.int64), np.zeros(MOST_CYCLES + 1, np.int64)
    started = time.perf_counter()
    for first in range(0, keys, BATCH):
        digits = draw(seed, np.arange(first, min(first + BATCH, keys), dtype=np.uint64))
        by_coverage += np.bincount(coverage(digits), minlength=len(by_coverage))
        by_cycles += np.bincount(cycles(digits), minlength=len(by_cycles))
    elapsed = time.perf_counter() - started
    print("metric,value,count")
    for name, counts in [("coverage", by_coverage), ("cycles", by_cycles)]:
        for value in np.flatnonzero(counts):
            print(f"{name},{value},{counts[value]}")
    print(f"{keys / elapsed:.0f} keys/s", file=sys.stderr)


if __name__ == "__main__":
    main()
