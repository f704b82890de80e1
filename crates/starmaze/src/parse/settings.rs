//! Settings that are no plain numbers.

use starmaze_core::Block;
use starmaze_core::text::quoted;
use starmaze_cpu::Simd;
use starmaze_sampler::Shard;

use super::identifier;

/// The digits that share a coin.
pub fn block(text: &str) -> Result<Block, String> {
    let digits = text
        .trim()
        .parse()
        .map_err(|_| format!("{} is no block; use 1, 2, 4, 8, 16 or 32", quoted(text)))?;
    Block::new(digits).map_err(|error| error.to_string())
}

/// A number of threads.
pub fn threads(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|&threads| threads > 0);
    threads.ok_or_else(|| {
        format!("{} is no number of threads; use a whole number from 1", quoted(text))
    })
}

/// A shard, such as `0/8`.
pub fn shard(text: &str) -> Result<Shard, String> {
    let parse = |(index, count): (&str, &str)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    };
    text.split_once('/')
        .and_then(parse)
        .ok_or_else(|| format!("{} is no shard; write I/N, as in 0/8", quoted(text)))
}

/// An instruction set, by its name.
pub fn simd(text: &str) -> Result<Simd, String> {
    let names: Vec<_> = Simd::ALL.iter().map(|simd| simd.name()).collect();
    let named = Simd::ALL.iter().copied().find(|simd| simd.name() == text);
    named.ok_or_else(|| {
        format!("{} is no instruction set; use one of {}", quoted(text), names.join(", "))
    })
}

/// A value of a measure.
pub fn value(text: &str) -> Result<u32, String> {
    let value = identifier(text)?;
    value.try_into().map_err(|_| format!("{value} is more than any key has; leave it out"))
}

/// A length with its unit, such as `86mm` or `3.4in`.
pub fn millimetres(text: &str) -> Result<f64, String> {
    let (units, lower) = (
        [("mm", 1.0), ("cm", 10.0), ("in", 25.4), ("pt", 25.4 / 72.0)],
        text.trim().to_lowercase(),
    );
    let length = |(unit, size): (&str, f64)| {
        Some(size * lower.strip_suffix(unit)?.trim().parse::<f64>().ok()?)
    };
    let length = units.into_iter().find_map(length).filter(|length| length.is_finite());
    length.ok_or_else(|| {
        format!(
            "{} is no width; write it with its unit, as in 86mm, 8.6cm, 3.4in or 244pt",
            quoted(text)
        )
    })
}
