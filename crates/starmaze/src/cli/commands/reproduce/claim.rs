//! One of Cartan's figures, ours, and whether they agree.

use serde::Serialize;

use crate::cli::output::grouped;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Agrees,
    KnownDifference,
    Disagrees,
}

pub(super) struct Claim {
    pub(super) figure: String,
    pub(super) cartan: String,
    pub(super) ours: String,
    pub(super) verdict: Verdict,
    pub(super) note: Option<String>,
}

impl Claim {
    /// For a figure that came by chance, and so has a test of its own.
    pub(super) fn judged(
        figure: impl ToString,
        cartan: impl ToString,
        ours: impl ToString,
        agrees: bool,
    ) -> Self {
        Self {
            figure: figure.to_string(),
            cartan: cartan.to_string(),
            ours: ours.to_string(),
            verdict: if agrees { Verdict::Agrees } else { Verdict::Disagrees },
            note: None,
        }
    }

    /// A claim agrees only if both read the same.
    pub(super) fn exact(figure: impl ToString, cartan: impl ToString, ours: impl ToString) -> Self {
        let (cartan, ours) = (cartan.to_string(), ours.to_string());
        Self::judged(figure, &cartan, &ours, cartan == ours)
    }

    /// Something that he says is so.
    pub(super) fn holds(figure: impl ToString, holds: bool) -> Self {
        Self::exact(figure, "yes", if holds { "yes" } else { "no" })
    }

    /// A count and its percentage, such as `424 (10.4%)`. Ours gets as many decimals as his has.
    pub(super) fn share(figure: impl ToString, cartan: &str, part: u32, whole: u32) -> Self {
        let after_point = cartan.split_once('.').map_or("", |(_, rest)| rest);
        let decimals = after_point.chars().take_while(char::is_ascii_digit).count();
        Self::exact(figure, cartan, format!("{part} ({}%)", percent(part, whole, decimals)))
    }

    /// A figure of his that does not hold. His value is then no check on ours, so `recount`, which
    /// is found by another method, takes its place.
    pub(super) fn known_difference(
        figure: impl ToString,
        cartan: u64,
        ours: u64,
        recount: Option<u64>,
        reason: &str,
    ) -> Self {
        let (verdict, note) = match recount {
            None => (Verdict::Disagrees, "Our second method finds no value.".into()),
            Some(recount) if recount != ours => {
                (Verdict::Disagrees, format!("Our second method gives {}.", grouped(recount)))
            }
            Some(_) if ours == cartan => {
                (Verdict::Disagrees, "This should have been a known difference.".into())
            }
            Some(_) => (Verdict::KnownDifference, reason.to_owned()),
        };
        Self { verdict, ..Self::exact(figure, cartan, ours).with_note(note) }
    }

    pub(super) fn with_note(self, note: impl ToString) -> Self {
        Self { note: Some(note.to_string()), ..self }
    }
}

/// A percentage without its sign. Halves go to the even digit, as Cartan's do.
pub(super) fn percent(part: u32, whole: u32, decimals: usize) -> String {
    format!("{:.decimals$}", 100.0 * f64::from(part) / f64::from(whole))
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn a_share_must_match_in_its_count_and_in_its_percentage() {
        let verdict = |cartan, part, whole| Claim::share("", cartan, part, whole).verdict;
        assert_eq!(verdict("2592 (63.28%)", 2592, 4096), Agrees);
        assert_eq!(verdict("64 (12%)", 64, 512), Agrees);
        assert_eq!(verdict("192 (8%)", 192, 2560), Agrees);
        assert_eq!(verdict("512 (20%)", 513, 2560), Disagrees);
        assert_eq!(verdict("512 (20%)", 512, 4608), Disagrees);
    }

    #[test]
    fn a_wrong_value_cannot_hide_behind_a_known_difference() {
        let verdict = |ours, recount| Claim::known_difference("", 1920, ours, recount, "").verdict;
        assert_eq!(verdict(960, Some(960)), KnownDifference);
        assert_eq!(verdict(961, Some(960)), Disagrees);
        assert_eq!(verdict(960, None), Disagrees);
        assert_eq!(verdict(1920, Some(960)), Disagrees);
        assert_eq!(verdict(1920, Some(1920)), Disagrees);
    }
}
