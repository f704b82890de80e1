//! The tables that any law gives, whether a sample or either kind of census counted it.
//!
//! No cell ever needs quoting: each is a number, a name of ours, or a key in hexadecimal.

use std::io::{self, Write};

use starmaze_core::{Family, Measure};
use starmaze_sampler::{Estimate, Law, Moments};

use crate::float::{format_float, format_known};
use crate::store::stored::{Role, Table};

/// The laws of some work, one for each point.
pub(crate) type LawsOf<W> = fn(&W) -> Vec<Law>;

pub(crate) fn point_columns(family: &Family) -> String {
    format!("order,{}", family.axis().0)
}

pub(crate) fn point_cells(family: &Family) -> String {
    format!("{},{}", family.order(), family.axis().1)
}

pub(crate) fn histogram<W: 'static>(laws: LawsOf<W>, measure: Measure, role: Role) -> Table<W> {
    let columns =
        format!("{measure},count,fraction,ci_low,ci_high,at_least,at_least_low,at_least_high");
    by_law(&format!("{measure}.csv"), role, laws, columns, move |law| histogram_lines(law, measure))
}

pub(crate) fn summary<W: 'static>(laws: LawsOf<W>) -> Table<W> {
    let columns =
        "measure,keys,mean,sd,se,min,max,q025,q25,q50,q75,q975,exact_mean,z,seed,block,base";
    by_law("summary.csv", Role::Derived, laws, columns.into(), |law| {
        law.measures().into_iter().map(|measure| summary_line(law, measure)).collect()
    })
}

pub(crate) fn moments<W: 'static>(laws: LawsOf<W>) -> Table<W> {
    let columns =
        "measure,sd,sd_se,exact_sd,skewness,skewness_se,excess_kurtosis,excess_kurtosis_se";
    by_law("moments.csv", Role::Derived, laws, columns.into(), |law| {
        law.measures().into_iter().map(|measure| moments_line(law, measure)).collect()
    })
}

/// A table whose rows each start with their point. `lines` gives the rest of them.
pub(crate) fn by_law<W: 'static>(
    name: &str,
    role: Role,
    laws: LawsOf<W>,
    columns: String,
    lines: impl Fn(&Law) -> Vec<String> + Send + Sync + 'static,
) -> Table<W> {
    Table::new(name, role, move |work, out: &mut dyn Write| -> io::Result<()> {
        let laws = laws(work);
        writeln!(out, "{},{columns}", point_columns(&laws[0].family))?;
        laws.iter().try_for_each(|law| {
            let (start, lines) = (point_cells(&law.family), lines(law));
            let text: String = lines.iter().flat_map(|line| [&start, ",", line, "\n"]).collect();
            out.write_all(text.as_bytes())
        })
    })
}

/// There is no share of no keys.
pub(crate) fn share_cells(law: &Law, count: u128, keys: u128) -> String {
    if keys == 0 { ",,".into() } else { law.share(count, keys).map(format_float).join(",") }
}

/// A statistic and its error, unless that rests on too few keys.
pub(crate) fn estimate_cells(estimate: Option<Estimate>) -> String {
    [estimate.map(|it| it.value), estimate.and_then(Estimate::sound_se)].map(format_known).join(",")
}

/// A yes-or-no measure has both 0 and 1, if it has any keys.
fn histogram_lines(law: &Law, measure: Measure) -> Vec<String> {
    let (mut bins, keys) = (law.histogram(measure), law.keys());
    if measure.is_yes_or_no() && keys > 0 {
        let count = |value| bins.iter().find(|bin| bin.0 == value).map_or(0, |bin| bin.1);
        bins = vec![(0, count(0)), (1, count(1))];
    }
    let mut at_least = keys;
    let line = |(value, count)| {
        let tail = share_cells(law, at_least, keys);
        at_least -= count;
        format!("{value},{count},{},{tail}", share_cells(law, count, keys))
    };
    bins.into_iter().map(line).collect()
}

/// A point at which no key passed keeps its row, so that a sweep's table has every point.
fn summary_line(law: &Law, measure: Measure) -> String {
    let (summary, exact_mean) = (law.summary(measure), law.exact_mean(measure));
    let values = summary.map(|it| [&[it.min, it.max][..], &it.quantiles].concat());
    let value = |at: usize| values.as_ref().map(|it| it[at].to_string()).unwrap_or_default();
    let cells = [
        measure.to_string(),
        law.keys().to_string(),
        format_known(summary.map(|it| it.mean)),
        format_known(summary.and_then(|it| it.sd)),
        format_known(summary.and_then(|it| it.se)),
        std::array::from_fn::<_, 7, _>(value).join(","),
        format_known(exact_mean),
        format_known(exact_mean.and_then(|exact| summary?.z_score(exact))),
        law.drawn().map(|(seed, _)| seed.to_string()).unwrap_or_default(),
        law.family.block().map(|block| block.get().to_string()).unwrap_or_default(),
        law.family.given_base().map(ToString::to_string).unwrap_or_default(),
    ];
    cells.join(",")
}

fn moments_line(law: &Law, measure: Measure) -> String {
    let Some(Moments { sd, skewness, excess_kurtosis, .. }) = law.moments(measure) else {
        return format!("{measure},,,,,,,");
    };
    let sd = match sd {
        Some(_) if law.never_varies(measure) => "0.0,0.0".into(),
        _ => estimate_cells(sd),
    };
    let [skewness, kurtosis] = [skewness, excess_kurtosis].map(estimate_cells);
    format!("{measure},{sd},{},{skewness},{kurtosis}", format_known(law.exact_sd(measure)))
}
