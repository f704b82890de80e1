//! The figures that some finished work can give, and what all kinds of them share.

use starmaze_core::text::grouped;
use starmaze_core::{Family, Measure};
use starmaze_figures::{Scale, superscript};
use starmaze_folder::Finished;
use starmaze_sampler::Law;
use starmaze_tails::Tails;

use super::quantity::Quantity;
use super::request::Request;

/// The figures that some finished work can give. None is drawn until it is asked for.
pub struct Plots<'a> {
    pub(super) request: Request,
    /// The laws that the request picks, each with the number of its study.
    pub(super) laws: Vec<(usize, Law<'a>)>,
    /// The points that it picks but that have no law, since no key passed their study's condition.
    pub(super) empty: Vec<Family>,
    pub(super) walks: Vec<(usize, &'a Tails)>,
    pub(super) studies: Vec<&'a Finished>,
    pub(super) charts: Vec<Named>,
}

pub(super) struct Named {
    pub(super) name: String,
    pub(super) chart: Chart,
    /// Whether it is drawn without being asked for by name.
    pub(super) is_usual: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Chart {
    /// Of one law, or else of them all.
    Histogram(Option<usize>, Measure, Scale),
    HeatMap(usize),
    Sweep(Quantity, Axis),
    Tails {
        is_close: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    Parameter,
    Order,
}

/// That of a large census is a power of two.
pub(super) fn number_of_keys(keys: u128) -> String {
    match keys > u64::MAX.into() && keys.is_power_of_two() {
        true => format!("2{}", superscript(keys.ilog2() as i32)),
        false => grouped(keys),
    }
}

impl Plots<'_> {
    /// The measures that every study has.
    pub(super) fn measures(&self) -> Vec<Measure> {
        let mut measures = self.laws[0].1.measures();
        for of_a_study in self.laws.chunk_by(|a, b| a.0 == b.0) {
            measures.retain(|measure| of_a_study[0].1.measures().contains(measure));
        }
        measures
    }

    /// How many keys the picked points have, or the least and the most if they differ.
    pub(super) fn keys_at_each(&self, place: &str) -> String {
        let keys = || self.laws.iter().map(|(_, law)| law.keys());
        let (least, most) = (keys().min().unwrap_or(0), keys().max().unwrap_or(0));
        let from =
            if least < most { format!("{} to ", number_of_keys(least)) } else { String::new() };
        format!("{from}{} key{} {place}", number_of_keys(most), if most == 1 { "" } else { "s" })
    }

    /// What a caption adds about the studies' conditions.
    pub(super) fn conditions(&self) -> String {
        let studies = self.laws.chunk_by(|a, b| a.0 == b.0).map(|laws| &laws[0]);
        let each: Vec<_> = studies.map(|(study, law)| (*study, law.condition())).collect();
        let is_shared = each.iter().all(|it| it.1 == each[0].1);
        let words = |&(study, condition): &(usize, Option<_>)| match is_shared {
            true => Some(format!(", where {}", condition?)),
            false => {
                Some(format!(". For {}, keys where {}", self.request.label(study), condition?))
            }
        };
        each.iter().take(if is_shared { 1 } else { each.len() }).filter_map(words).collect()
    }

    /// What a legend calls a series: its study, where there is a label to give, and then `detail`.
    pub(super) fn series_label(&self, study: usize, detail: Option<String>) -> String {
        let is_named = self.studies.len() > 1 || !self.request.labels.is_empty();
        let parts: Vec<_> =
            is_named.then(|| self.request.label(study)).into_iter().chain(detail).collect();
        parts.join(", ")
    }
}
