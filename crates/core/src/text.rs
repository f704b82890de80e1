//! Numbers and quotations as messages, reports and figures show them.

/// A whole number with its thousands set apart: `10,000,000`.
pub fn grouped(number: impl Into<u128>) -> String {
    grouped_digits(&number.into().to_string())
}

/// [`grouped`], for a number that is digits already, and so may be of any size.
pub fn grouped_digits(digits: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A positive amount to three digits, with `gap` before any suffix: `4.52M` or `4.52 M`.
pub fn abbreviated(amount: f64, gap: &str) -> String {
    let rounded: f64 = format!("{amount:.2e}").parse().unwrap_or(amount);
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scaled, suffix) = match units.into_iter().find(|&(unit, _)| rounded >= unit) {
        Some((unit, suffix)) => (rounded / unit, [gap, suffix].concat()),
        None => (amount, String::new()),
    };
    let decimals = usize::from(scaled < 99.95) + usize::from(scaled < 9.995);
    format!("{scaled:.decimals$}{suffix}")
}

/// The size of a file: `1.50 GB`.
pub fn size(bytes: f64) -> String {
    abbreviated(bytes, " ") + "B"
}

/// Rising numbers, with each run of consecutive ones as its ends round `dash`: `1` and `3-5`.
pub fn runs(numbers: &[u32], dash: &str) -> Vec<String> {
    let name = |run: &[u32]| match run {
        [first, .., last] => format!("{first}{dash}{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(name).collect()
}

/// The first `most` characters, with dots if there were more.
pub fn abridged(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}...", &text[..end]))
}

/// A user's text for a message: in quotes, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    format!("'{}'", abridged(text, 40))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!([0u32, 999, 1000, 10_000_000].map(grouped), ["0", "999", "1,000", "10,000,000"]);
        let amounts = [2.0, 45_678.0, 999_700.0, 2.1e9].map(|amount| abbreviated(amount, ""));
        assert_eq!(amounts, ["2.00", "45.7k", "1.00M", "2.10G"]);
        assert_eq!(size(1.5e9), "1.50 GB");
        assert_eq!(runs(&[1, 3, 4, 5, u32::MAX], "-"), ["1", "3-5", "4294967295"]);
    }

    #[test]
    fn quotations_are_cut_between_characters() {
        let full = "é".repeat(40);
        assert_eq!(quoted(&full), format!("'{full}'"));
        assert_eq!(quoted(&format!("{full}é")), format!("'{full}...'"));
    }
}
