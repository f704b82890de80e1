//! Telling the ways of writing a key apart.

use starmaze_core::{Key, Order};

use crate::digits::{Digits, is_separator, without_array};
use crate::error::{KeyError, Problem};
use crate::maze::ring;
use crate::number::{HexLength, parse_number, strip_hex_prefix};
use crate::rules::{Rules, order_of_masks};
use crate::text::{is_blank, is_decimal, trim, unquote};
use crate::{catalogue, digraph6, recipes, spreadsheet};

/// Reads a key from text. [`read_key`](crate::read_key) reads one from a file.
///
/// | Form | Examples |
/// |---|---|
/// | catalogue name | `starmaze`, `cross-and-corners` |
/// | digits | `0110 0101 0011`, `[0, 1, 1, 0]` |
/// | order and number | `3:1619`, `3:0x653` |
/// | recipe | `starmaze:5`, `neutral:9:170`, `minimum:9:131`, `repeat:9:0110`, `rules:3,7,5@2` |
/// | nauty's digraph6 | `&G?HAQ?WP@A?G` |
pub fn parse_key(text: &str) -> Result<Key, KeyError> {
    let bare = unquote(text);
    parse_bare(bare).map_err(|error| error.within(text, bare))
}

fn parse_bare(text: &str) -> Result<Key, KeyError> {
    if let Some(problem) = spreadsheet::damage(text) {
        return Err(problem.into());
    }
    if digraph6::is_graph(text) {
        return digraph6::parse(text);
    }
    if let Some((head, tail)) = split_at_colon(text) {
        let parsed = match Recipe::named(head) {
            Some(recipe) => recipe.build(text, tail),
            None if is_order(head, tail) => parse_number(parse_order(head)?, tail),
            None => Err(Problem::Unknown(text.into()).into()),
        };
        return parsed.map_err(|error| error.within(text, tail));
    }
    if let Some(entry) = catalogue::find(text) {
        return Ok(entry.key.clone());
    }
    let error = match Digits::of(text) {
        Ok(digits) => return digits.into_key(),
        Err(error) => error,
    };
    Err(if let Some(name) = catalogue::similar_name(text) {
        Problem::Misspelt(text.into(), name).into()
    } else if let Some(recipe) = Recipe::named(text) {
        recipe.misuse(text)
    } else if strip_hex_prefix(text).is_some() || is_decimal(text) && text.len() < 8 {
        Problem::NoOrder(text.into()).into()
    } else if is_mostly_digits(text) {
        error
    } else if is_decimal(text) {
        Problem::NoOrder(text.into()).into()
    } else {
        Problem::Unknown(text.into()).into()
    })
}

/// Whether `text` starts as `3:` or a recipe does.
pub(crate) fn has_prefix(text: &str) -> bool {
    split_at_colon(unquote(text)).is_some_and(|(head, tail)| {
        is_order(head, tail) || Recipe::named(head).is_some() && tail.starts_with(char::is_numeric)
    })
}

/// Whether what stands before a colon is meant as an order, unlike the year in `2024: my keys`.
fn is_order(head: &str, tail: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().all(char::is_alphabetic) && word.contains(|c: char| !c.is_ascii_hexdigit())
    };
    let is_prose = || match tail.starts_with(|c: char| c.is_ascii_digit()) {
        true => parse_order(head).is_err() && tail.split(is_blank).any(is_word),
        false if tail.is_empty() => parse_order(head).is_err(),
        false => tail.split(|c| is_blank(c) || c == ',').any(is_word),
    };
    is_decimal(head) && !is_prose()
}

/// The length of the hex in `text`, if it starts as `ORDER:0x` does.
pub(crate) fn hex_length(text: &str) -> Option<HexLength> {
    let (head, tail) = split_at_colon(unquote(text))?;
    Some(HexLength::of(parse_order(head).ok()?, strip_hex_prefix(tail)?))
}

/// Whether `text` was meant as binary digits, whatever slips it has.
pub(crate) fn is_mostly_digits(text: &str) -> bool {
    let shown = without_array(text).split("...").flat_map(str::chars);
    let shown = shown.filter(|&c| !is_separator(c)).take(4096);
    let (binary, all) = shown
        .fold((0, 0), |(binary, all), c| (binary + usize::from(matches!(c, '0' | '1')), all + 1));
    4 * binary >= 3 * all || binary >= 8 && 2 * binary >= all
}

fn split_at_colon(text: &str) -> Option<(&str, &str)> {
    let colon = memchr::memchr(b':', text.as_bytes())?;
    Some((trim(&text[..colon]), trim(&text[colon + 1..])))
}

fn parse_order(text: &str) -> Result<Order, Problem> {
    let order = parse_small(text).and_then(|order| Order::new(order).ok());
    order.ok_or_else(|| Problem::Order(text.into()))
}

fn parse_pattern(order: Order, role: &'static str, text: &str) -> Result<u32, Problem> {
    if has_leading_zero(text) {
        return Err(Problem::LeadingZero(text.into()));
    }
    let pattern = parse_small(text).filter(|&pattern| pattern < order.corners());
    pattern.ok_or_else(|| Problem::Pattern { role, found: text.into(), order })
}

fn parse_small(text: &str) -> Option<u32> {
    match strip_hex_prefix(text) {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => text.parse().ok().filter(|_| is_decimal(text) && !has_leading_zero(text)),
    }
}

/// A number with a leading zero is more likely binary than decimal, so it is refused.
fn has_leading_zero(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && is_decimal(text)
}

#[derive(Clone, Copy)]
enum Recipe {
    Starmaze,
    Neutral,
    Minimum,
    Repeat,
    Rules,
}

impl Recipe {
    fn named(name: &str) -> Option<Self> {
        let recipes = [
            ("starmaze", Self::Starmaze),
            ("neutral", Self::Neutral),
            ("minimum", Self::Minimum),
            ("repeat", Self::Repeat),
            ("rules", Self::Rules),
        ];
        recipes.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|found| found.1)
    }

    /// `arguments` is what follows the first colon of `text`.
    fn build(self, text: &str, arguments: &str) -> Result<Key, KeyError> {
        let order_and_rest = || -> Result<(Order, &str), KeyError> {
            let (order, rest) = split_at_colon(arguments).ok_or_else(|| self.misuse(text))?;
            Ok((parse_order(order)?, rest))
        };
        match self {
            _ if arguments.is_empty() => Err(self.misuse(text)),
            Self::Starmaze => match parse_order(arguments) {
                Ok(order) if ring::exists(order.get() as usize) => Ok(ring::starmaze_key(order)),
                _ => Err(Problem::MazeOrder(arguments.into()).into()),
            },
            Self::Neutral => {
                let (order, origin) = order_and_rest()?;
                Ok(recipes::neutral(order, parse_pattern(order, "origin", origin)?))
            }
            Self::Minimum => {
                let (order, origin) = order_and_rest()?;
                Ok(recipes::minimum(order, parse_pattern(order, "origin", origin)?))
            }
            Self::Repeat => {
                let (order, unit) = order_and_rest()?;
                let digits = Digits::of(unit).map_err(|error| error.within(arguments, unit))?;
                if digits.count() == 0 {
                    return Err(self.misuse(text));
                }
                Ok(recipes::repeat(order, &digits.to_bits()))
            }
            Self::Rules => Ok(parse_rules(arguments)?.key()),
        }
    }

    fn misuse(self, text: &str) -> KeyError {
        let (form, example) = match self {
            Self::Starmaze => ("starmaze:ORDER", "starmaze:5"),
            Self::Neutral => ("neutral:ORDER:ORIGIN", "neutral:9:170"),
            Self::Minimum => ("minimum:ORDER:ORIGIN", "minimum:9:131"),
            Self::Repeat => ("repeat:ORDER:DIGITS", "repeat:9:0110"),
            Self::Rules => ("rules:MASK,MASK,...[@ORIGIN]", "rules:3,7,5"),
        };
        Problem::Form { found: text.into(), form, example }.into()
    }
}

fn parse_rules(text: &str) -> Result<Rules, KeyError> {
    let (masks, origin) = text.split_once('@').unwrap_or((text, "0"));
    let masks = masks.split(',').map(trim);
    let order = order_of_masks(masks.clone().count())?;
    let masks = masks.map(|mask| parse_pattern(order, "mask", mask)).collect::<Result<_, _>>()?;
    Rules::new(masks, parse_pattern(order, "origin", trim(origin))?)
}
