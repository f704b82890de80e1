// Keys from any dice. A word takes at most 32 draws, so even order 12 stays far below the 65,535
// loop iterations after which lavapipe silently cuts an invocation short.

fn next_word(w: u32) -> u32 {
    var coins = job.certain;
    var undecided = 0xFFFFFFFFu;
    for (var rest = job.threshold; rest != 0u && undecided != 0u; rest <<= 1u) {
        let draw = next_draw();
        coins |= undecided & draw & bit_as_mask(rest, 31u);
        undecided &= ~draw;
    }
    // The product spreads the first coin of each block over the block.
    return ((coins & job.block_starts) * job.block_ones) ^ base[w];
}
