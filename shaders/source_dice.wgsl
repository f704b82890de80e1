// Keys from any dice. The plain form, as in `starmaze_core`, has a loop for each word:
//
//     for (var rest = threshold; rest != 0 && undecided != 0; rest <<= 1) {
//         let draw = next_draw();
//         coins |= undecided & draw & bit_as_mask(rest, 31);
//         undecided &= ~draw;
//     }
//
// That takes 6.4 draws on average, but a wave would wait 11.3 for the slowest of its 32 lanes. So
// here one loop serves a batch of words. Each invocation runs on from word to word and parks them,
// and the luck of the lanes evens out before they meet.

// As written out in `draw_words_before`.
const DRAWS_IN_A_TRIP = 8u;
// Every draw may finish a word, so the last trip of a batch can run on into the next.
const RING_WORDS = BATCH_WORDS + DRAWS_IN_A_TRIP;

// A ring of words for each invocation. It is a column, so that no two lanes share a memory bank.
var<workgroup> parked: array<u32, RING_WORDS * DRAW_KEYS>;
var<private> column: u32;

// The word that is being drawn, the bits of the threshold that it has left, and where it will go.
var<private> coins: u32;
var<private> undecided: u32;
var<private> rest: u32;
var<private> parking_place: u32;

fn start_word() {
    coins = 0u;
    undecided = 0xFFFFFFFFu;
    rest = parameters.threshold;
}

fn open_key(key: u32) {
    seed_generator(key, 0u, 0u);
    column = key % DRAW_KEYS;
    parking_place = column;
    start_word();
}

// If p is 0 or 1, this takes a draw that the stream does not, and nothing depends on it.
fn take_draw() {
    // Each coin is decided once, so a sum is an OR. NVIDIA can add on its multiplier.
    let decided = undecided & next_draw();
    coins += if_top_bit(rest, decided);
    undecided -= decided;
    rest <<= 1u;
    if min(undecided, rest) == 0u {
        parked[parking_place % (RING_WORDS * DRAW_KEYS)] = coins;
        parking_place += DRAW_KEYS;
        start_word();
    }
}

// The draws of a trip share the cost of the 64-bit counter that naga adds to every loop.
fn draw_words_before(end: u32) {
    loop {
        take_draw();
        take_draw();
        take_draw();
        take_draw();
        take_draw();
        take_draw();
        take_draw();
        take_draw();
        continuing {
            break if parking_place >= end * DRAW_KEYS;
        }
    }
}

fn next_word(w: u32) -> u32 {
    let word = parked[w % RING_WORDS * DRAW_KEYS + column] | parameters.certain;
    // The product spreads the first coin of each block over the block.
    return ((word & parameters.block_starts) * parameters.block_ones) ^ parameters.base[w / 4u][w % 4u];
}
