// The keys that `draw` writes out are never cleared, so a key whose drawing was dropped would be
// some earlier key. Each new one leaves this receipt in place of its score. With no coverage, it
// cannot pass for a score.
const RECEIPT = 1u << 16u;

fn is_stored(key: u32) -> bool {
    return scores[key] == RECEIPT;
}
