"""Counts what one invocation of `score` executes: its listing, with each loop times its trips.

No branch is taken to skip anything. The trips follow from what the listing has in each loop, so a
compiler that unrolls one cannot make it look cheaper or dearer.
"""

import random
from collections import defaultdict
from functools import cache
from itertools import pairwise

from .listing import Listing, UnexpectedListing

LANES = 32
SIMULATED_WAVES = 400


def executed(listing: Listing, corners: int, batch_ends: tuple[int, ...]) -> dict[str, float]:
    """Instructions by unit, for a kernel that marks `corners` patterns.

    `batch_ends` has the number of words drawn by the end of each loop of loaded dice.
    """
    code, loops = listing.instructions, listing.loops()
    if any(first.stop > second.start for first, second in pairwise(loops)):
        raise UnexpectedListing("its loops are nested")
    marks = {loop: sum(code[at].marks for at in loop) for loop in loops}
    trips: dict[range, float] = {loop: corners // marks[loop] for loop in loops if marks[loop]}

    drawing = [loop for loop in loops if not marks[loop]]
    draws = tuple(sum(code[at].parks for at in loop) for loop in drawing)
    if len(drawing) != len(batch_ends) or not all(draws):
        raise UnexpectedListing(
            f"besides marking, {len(batch_ends)} loops should draw; found draws: {list(draws)}"
        )
    trips |= zip(drawing, drawing_trips(batch_ends, draws), strict=True)

    counts: dict[str, float] = defaultdict(float)
    marked = 0.0
    for at, instruction in enumerate(code):
        times = next((trips[loop] for loop in loops if at in loop), 1)
        counts[instruction.unit] += times
        marked += times * instruction.marks
    if marked != corners:
        raise UnexpectedListing(f"it marks {marked:.0f} patterns for {corners} corners")
    return counts


@cache
def drawing_trips(batch_ends: tuple[int, ...], draws_in_a_trip: tuple[int, ...]) -> list[float]:
    """The mean trips of each loop in a wave, which stays until its slowest lane has the batch.

    The threshold is taken to have all 32 bits, which is the worst case.
    """
    coins = random.Random(0)
    totals = [0] * len(batch_ends)
    for _ in range(SIMULATED_WAVES):
        lanes = [lane_trips(coins, batch_ends, draws_in_a_trip) for _ in range(LANES)]
        totals = [total + max(trips) for total, *trips in zip(totals, *lanes, strict=True)]
    return [total / SIMULATED_WAVES for total in totals]


def lane_trips(
    coins: random.Random, batch_ends: tuple[int, ...], draws_in_a_trip: tuple[int, ...]
) -> list[int]:
    all_trips, words, draws_ahead = [], 0, 0
    for end, draws in zip(batch_ends, draws_in_a_trip, strict=True):
        needed = sum(draws_for_a_word(coins) for _ in range(words, end)) - draws_ahead
        trips = max(1, -(-needed // draws))
        all_trips.append(trips)
        words, draws_ahead = end, trips * draws - needed
    return all_trips


def draws_for_a_word(coins: random.Random) -> int:
    undecided, draws = 0xFFFFFFFF, 0
    while undecided and draws < 32:
        undecided &= coins.getrandbits(32)
        draws += 1
    return draws
