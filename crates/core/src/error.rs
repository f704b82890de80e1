//! What can be wrong with an input.

/// The largest order that a key can have.
pub(crate) const MAX_ORDER: u32 = 20;

/// A value that the definitions do not allow.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum InputError {
    #[error("there are no keys of order {0}; use an order from 1 to {MAX_ORDER}")]
    Order(u32),
    #[error("{0} is not a probability; use a value from 0 to 1, such as 0.9 or 90%")]
    Probability(f64),
    #[error(
        "p = {0} is finer than the dice, which step by 2^-32; use 0, 1, or a value at least 1.2e-10 from both"
    )]
    ProbabilityTooFine(f64),
    #[error("a block cannot be {0} digits long; use 1, 2, 4, 8, 16 or 32")]
    Block(u32),
    #[error(
        "the base has order {base} but the keys have order {order}; use a base of order {order}, or sample at order {base}"
    )]
    BaseOrder { base: u32, order: u32 },
    #[error("a key of order {order} cannot have {count} flips; use 0 to {most}, its digits")]
    Flips { count: u32, order: u32, most: u32 },
    #[error(
        "a key of order {order} cannot have {count} flips in each cell; use 0 to {most}, a cell's digits"
    )]
    FlipsPerCell { count: u32, order: u32, most: u32 },
    #[error("{0} is no share of the digits; use 0% to 100%, with at most 28 decimals")]
    FlipShare(String),
    #[error("a landscape cannot have the slope {0}; use a number from 0, such as 0.25")]
    Slope(f64),
    #[error("a landscape flips no digits, so it takes no base; leave the base out")]
    BaseOfLandscape,
    #[error("a stored key must be written as ORDER:0xHEX, padded with zeros")]
    KeyText,
    #[error("there is nothing to do with 0 keys; ask for at least 1")]
    EmptyRange,
    #[error(
        "{count} keys from index {first} run past the last index, 2^64 - 1; start lower or take fewer keys"
    )]
    RangeOverflow { first: u64, count: u64 },
    #[error("there is no measure called '{name}'; use {known}")]
    Measure { name: String, known: String },
    #[error(
        "'{0}' is not a comparison; write a measure, one of < <= = != >= >, and a whole number, as in 'coverage>=355 and sinks=0'"
    )]
    Comparison(String),
}
