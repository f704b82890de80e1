//! The keys of order 9 that have only two patterns, built in Cartan's way.

use anyhow::Result;
use starmaze_core::{Key, Measure, Measures, Order, Score};
use starmaze_puzzle::parse_key;

use super::claim::Claim;

/// The open cells of the origin or of its inverse, the cycles through each corner, and the keys.
const TABLE: [(u32, u32, usize); 5] =
    [(0, 0, 2), (1, 8, 18), (2, 14, 72), (3, 18, 168), (4, 20, 252)];

pub(super) fn claims() -> Result<Vec<Claim>> {
    let order = Order::new(9)?;
    let edges = order.edges_per_dimension();
    let word = thue_morse(edges);
    let key = |inverted: u32| {
        Key::from_fn(order, |j| word[j % edges] ^ (inverted >> (j / edges) & 1 == 1))
    };
    let measured = |key: Key| (key.patterns()[0].count_ones(), Score::of(&key, Measures::PLAIN));
    let keys: Vec<_> = (0..order.corners()).map(key).map(measured).collect();
    let minimum = keys.iter().filter(|(_, score)| score[Measure::Coverage] == 2);

    // The recipe knows nothing of the word: it makes each cell flip every cell.
    let start = |recipe| -> Result<String> {
        Ok(parse_key(recipe)?.digits().take(16).map(|one| if one { '1' } else { '0' }).collect())
    };
    let mut claims = vec![
        Claim::exact("The word that starts with 0", "0110100110010110", start("minimum:9:0")?),
        Claim::exact("The word that starts with 1", "1001011001101001", start("minimum:9:511")?),
        Claim::exact("Keys of those words with coverage 2", 512, minimum.clone().count()),
    ];
    for (open, cycles, cartan) in TABLE {
        let closed = order.get() - open;
        // A cycle passes through four corners.
        let is_in_row = |(cells, score): &&(u32, Score)| {
            [open, closed].contains(cells) && 4 * score[Measure::Cycles] == cycles * order.corners()
        };
        let figure = format!("With {open} or {closed} cells open, and {cycles} cycles a room");
        claims.push(Claim::exact(figure, cartan, minimum.clone().filter(is_in_row).count()));
    }
    let most = keys.iter().map(|(_, score)| score[Measure::Cycles]).max().unwrap_or_default();
    claims.push(Claim::exact("The most cycles among them", 2560, most));
    Ok(claims)
}

/// From a single 0, each step adds the inverse of all that came before.
fn thue_morse(length: usize) -> Vec<bool> {
    let mut word = vec![false];
    while word.len() < length {
        word.extend(word.clone().into_iter().map(|digit| !digit));
    }
    word
}
