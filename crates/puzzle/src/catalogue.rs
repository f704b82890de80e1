//! The keys of John Cartan's experiments and their relatives, each built from its recipe.

use std::sync::{LazyLock, OnceLock};

use starmaze_core::{Block, Dice, InputError, Key, Order, Probability};

use crate::maze::ring::{self, starmaze_key};
use crate::recipes::{minimum, neutral, repeat};

/// A key of order 9 that can be asked for by name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CatalogueEntry {
    /// Lower case, with hyphens between words.
    pub name: &'static str,
    /// One line on how the key is made and what is notable about it.
    pub description: &'static str,
    /// The key.
    pub key: Key,
}

/// Every named key.
pub fn catalogue() -> &'static [CatalogueEntry] {
    static CATALOGUE: LazyLock<Vec<CatalogueEntry>> =
        LazyLock::new(|| build().expect("the catalogue's orders and dice are valid constants"));
    &CATALOGUE
}

/// The name that the catalogue or the starmazes have for a key, however it was given.
pub fn known_name(key: &Key) -> Option<String> {
    // Every row of a file may be looked up, so each maze is built once.
    static MAZES: [OnceLock<Key>; Order::MAX as usize + 1] = [const { OnceLock::new() }; _];
    if let Some(entry) = catalogue().iter().find(|entry| entry.key == *key) {
        return Some(entry.name.into());
    }
    let (order, cells) = (key.order(), key.order().get() as usize);
    let is_maze = ring::exists(cells) && MAZES[cells].get_or_init(|| starmaze_key(order)) == key;
    is_maze.then(|| format!("starmaze:{order}"))
}

/// Whether `text` is a name just as the catalogue writes it, and so not a title.
pub(crate) fn is_exact_name(text: &str) -> bool {
    find(text).is_some_and(|entry| entry.name == text)
}

/// The entry with this name, in any case, with spaces or underscores for hyphens.
pub(crate) fn find(name: &str) -> Option<&'static CatalogueEntry> {
    let name = normalise(name)?;
    catalogue().iter().find(|entry| entry.name == name)
}

/// The name that `text` is probably a slip for.
pub(crate) fn similar_name(text: &str) -> Option<&'static str> {
    let text = normalise(text)?;
    let distances =
        catalogue().iter().map(|entry| (strsim::osa_distance(&text, entry.name), entry.name));
    let (distance, name) = distances.min()?;
    (distance <= (name.len() / 4).min(2)).then_some(name)
}

fn normalise(name: &str) -> Option<String> {
    let is_short_enough = name.len() <= 40;
    is_short_enough.then(|| name.to_ascii_lowercase().replace([' ', '_', '\u{a0}', '–', '‑'], "-"))
}

fn build() -> Result<Vec<CatalogueEntry>, InputError> {
    let order = Order::new(9)?;
    let edges = order.edges_per_dimension();
    let repeating = |unit: &str| repeat(order, &unit.chars().map(|c| c == '1').collect::<Vec<_>>());
    let by_dimension =
        |digit: &dyn Fn(usize, usize) -> bool| Key::from_fn(order, |j| digit(j / edges, j % edges));
    let maze: Vec<bool> = starmaze_key(order).digits().collect();
    // Cartan's own random keys cannot be recovered, so these are drawn afresh from one seed.
    let dice = |p| Probability::new(p).map(|p| Dice::new(order, p, 1));
    let quartets = dice(0.5)?.with_base(repeating("0110"))?.with_block(Block::new(4)?);

    #[rustfmt::skip]
    let entries = [
        ("starmaze", "Cartan's original puzzle: fixed rules that reach every pattern", starmaze_key(order)),
        ("all-zeros", "Neutral, origin 0: each cell flips only itself", neutral(order, 0)),
        ("all-ones", "Neutral, origin 511: all-zeros with every edge reversed", neutral(order, 511)),
        ("even-bars", "Neutral, origin 170: ones along the even cells", neutral(order, 170)),
        ("odd-bars", "Neutral, origin 341: ones along the odd cells", neutral(order, 341)),
        ("zeros-and-ones", "01 repeated: half of the patterns and no cycles", repeating("01")),
        ("ones-and-zeros", "10 repeated: zeros-and-ones with every edge reversed", repeating("10")),
        ("checkers", "00001111 repeated, inverted for even cells (a reconstruction)",
            by_dimension(&|d, edge| (edge / 4 + d) % 2 == 1)),
        ("gray", "64 digits of 01, then 64 of 10, repeated (a reconstruction)",
            by_dimension(&|_, edge| (edge + edge / 64) % 2 == 1)),
        ("backward-starmaze", "The starmaze's nine dimensions, last first",
            by_dimension(&|d, edge| maze[(8 - d) * edges + edge])),
        ("repeat-01101001", "Eight digits of the Thue-Morse word, repeated", repeating("01101001")),
        ("stretched-minimum", "The Thue-Morse word with each digit doubled: four patterns",
            by_dimension(&|_, edge| (edge / 2).count_ones() % 2 == 1)),
        ("sources-and-sinks", "Minimum, origin 0: every corner is a source or a sink", minimum(order, 0)),
        ("cross-and-corners", "Minimum, origin 341: as many cycles as a key can have", minimum(order, 341)),
        ("minimum-131", "Minimum, origin 131: each corner lies on 18 cycles", minimum(order, 131)),
        ("99-percent-zeros", "Random, p = 0.01, seed 1, index 37: 29 ones, yet full coverage",
            dice(0.01)?.key(37)),
        ("90-percent-ones", "Random, p = 0.9, seed 1, index 0", dice(0.9)?.key(0)),
        ("50-percent-ones", "Random, fair coins, seed 1, index 0", dice(0.5)?.key(0)),
        ("0110-or-1001", "Random, a fair coin for each four digits, seed 1, index 0", quartets.key(0)),
    ];
    Ok(entries.map(|(name, description, key)| CatalogueEntry { name, description, key }).into())
}
