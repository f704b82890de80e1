//! The claims as text, as JSON, and as an exit code.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::claim::{Claim, Verdict};
use super::random_keys::{KEYS, SEED};
use crate::cli::output::{cells, counted, grouped, table};

/// The claims about one subject, and the page of Cartan's that makes them.
pub(super) struct Topic {
    pub(super) page: &'static str,
    pub(super) title: &'static str,
    pub(super) claims: Vec<Claim>,
}

pub(super) struct Report(pub(super) Vec<Topic>);

impl Report {
    fn claims(&self) -> impl Iterator<Item = (&Topic, &Claim)> {
        self.0.iter().flat_map(|topic| topic.claims.iter().map(move |claim| (topic, claim)))
    }

    fn count(&self, verdict: Verdict) -> u64 {
        self.claims().filter(|(_, claim)| claim.verdict == verdict).count() as u64
    }

    pub(super) fn json(&self) -> Value {
        let figure = |(topic, claim): (&Topic, &Claim)| {
            json!({
                "page": topic.page,
                "topic": topic.title,
                "figure": claim.figure,
                "cartan": claim.cartan,
                "ours": claim.ours,
                "verdict": claim.verdict,
                "note": claim.note,
            })
        };
        json!({
            "passed": self.count(Verdict::Disagrees) == 0,
            "seed": SEED.to_string(),
            "keys": KEYS,
            "figures": self.claims().map(figure).collect::<Vec<_>>(),
        })
    }

    pub(super) fn text(&self) -> String {
        let heading = format!(
            "John Cartan's claims, from his Starmaze pages at cartania.com, and ours.\n\
             Each random experiment is judged on {} keys of seed {SEED}.\n",
            grouped(KEYS)
        );
        let totals = format!(
            "{}: {} agreeing, {}, {} disagreeing\n",
            counted(self.claims().count() as u64, "claim"),
            self.count(Verdict::Agrees),
            counted(self.count(Verdict::KnownDifference), "known difference"),
            self.count(Verdict::Disagrees)
        );
        let sections = self.0.iter().map(section);
        [heading].into_iter().chain(sections).chain([totals]).collect::<Vec<_>>().join("\n")
    }

    /// An error if any figure disagrees.
    pub(super) fn conclusion(&self) -> Result<()> {
        let wrong = self.claims().filter(|(_, claim)| claim.verdict == Verdict::Disagrees);
        let wrong: Vec<_> = wrong.map(|(_, claim)| claim.figure.as_str()).collect();
        ensure!(wrong.is_empty(), "these results disagree with Cartan's: {}", wrong.join("; "));
        Ok(())
    }
}

fn section(topic: &Topic) -> String {
    let mut rows = vec![cells![format!("{}: {}", topic.page, topic.title), "Cartan", "ours"]];
    rows.extend(topic.claims.iter().map(|claim| {
        let verdict = match claim.verdict {
            Verdict::Agrees => "agrees",
            Verdict::KnownDifference => "known difference",
            Verdict::Disagrees => "DISAGREES",
        };
        cells![format!("  {}", claim.figure), claim.cartan, claim.ours, verdict]
    }));
    // Notes are longer than the columns, so each goes on a line of its own.
    let notes = [&None].into_iter().chain(topic.claims.iter().map(|claim| &claim.note));
    let with_note = |(line, note): (&str, &Option<String>)| match note {
        Some(note) => format!("{line}\n      {note}\n"),
        None => format!("{line}\n"),
    };
    table(&rows, 4).lines().zip(notes).map(with_note).collect()
}
