//! The CSV tables of a walk. `docs/files.md` describes them.

use std::io::{self, Write};

use crate::formats::Tables;
use crate::formats::float::format_float;
use crate::formats::names::{KEPT_CSV, KEYS_CSV, TAILS_CSV, WITNESSES_CSV};
use crate::tails::{Kept, KeptMean, Tails, Target};

/// A file's name, and what writes it.
pub(super) type Table = (&'static str, fn(&Tails, &mut dyn Write) -> io::Result<()>);

pub(super) fn of(target: &Target) -> &'static [Table] {
    const ALL: &[Table] = &[
        (TAILS_CSV, write_estimates),
        (WITNESSES_CSV, write_witnesses),
        (KEYS_CSV, write_kept_keys),
        (KEPT_CSV, write_kept_means),
    ];
    if target.keep.is_some() { ALL } else { &ALL[..2] }
}

fn write_estimates(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let Target { order, p, measure, .. } = tails.progress.walk.target;
    writeln!(out, "order,p,{measure},status,log10_probability,se")?;
    for value in tails.range() {
        let status = tails.status(value);
        let [log10, se] = [status.log10_probability(), status.se()]
            .map(|cell| cell.map(format_float).unwrap_or_default());
        writeln!(out, "{order},{p},{value},{},{log10},{se}", status.name())?;
    }
    Ok(())
}

fn write_witnesses(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let Target { order, p, measure, .. } = tails.progress.walk.target;
    writeln!(out, "order,p,measure,value,key")?;
    let mut witnesses = tails.progress.walk.sampling.witnesses.iter();
    witnesses.try_for_each(|(value, key)| writeln!(out, "{order},{p},{measure},{value},{key}"))
}

fn write_kept_keys(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let Some(kept) = tails.kept() else { return Ok(()) };
    let Target { order, p, .. } = tails.progress.walk.target;
    let measures = kept.filter().measures().iter();
    let names: Vec<_> = measures.clone().map(|measure| measure.name()).collect();
    writeln!(out, "order,p,{},key,weight", names.join(","))?;
    for ((key, score), weight) in kept.keys().zip(kept.weights()) {
        let values: Vec<_> = measures.clone().map(|measure| score[measure].to_string()).collect();
        writeln!(out, "{order},{p},{},{key},{}", values.join(","), format_float(weight))?;
    }
    Ok(())
}

fn write_kept_means(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let rows = tails.kept().into_iter().flat_map(Kept::by_value);
    let cells = |mean: Option<KeptMean>| [mean.map(|it| it.mean), mean.and_then(|it| it.se)];
    write_means(tails, rows.map(|(value, keys, mean)| (value, keys, cells(mean))), out)
}

/// Each row has a value, its keys, and their mean and its error.
fn write_means(
    tails: &Tails,
    rows: impl Iterator<Item = (u32, usize, [Option<f64>; 2])>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(kept) = tails.kept() else { return Ok(()) };
    let Target { order, p, measure, .. } = tails.progress.walk.target;
    writeln!(out, "order,p,{measure},keys,mean_{},se", kept.other_measure())?;
    for (value, keys, cells) in rows {
        let [mean, se] = cells.map(|cell| cell.map(format_float).unwrap_or_default());
        writeln!(out, "{order},{p},{value},{keys},{mean},{se}")?;
    }
    Ok(())
}

/// A table as the second method wrote it: with no weights, and with a mean of however few keys.
pub(super) fn write_by_second_method(
    (name, write): Table,
    tails: &Tails,
    out: &mut dyn Write,
) -> io::Result<()> {
    match name {
        KEYS_CSV => {
            let mut text = Vec::new();
            write(tails, &mut text)?;
            let text = String::from_utf8_lossy(&text);
            let mut rows = text.lines().filter_map(|line| line.rsplit_once(','));
            rows.try_for_each(|(row, _weight)| writeln!(out, "{row}"))
        }
        KEPT_CSV => {
            let samples = tails.kept().into_iter().flat_map(Kept::samples_by_value);
            let rows = samples.map(|(value, it)| (value, it.len(), [it.mean(), it.jackknife_se()]));
            write_means(tails, rows, out)
        }
        _ => write(tails, out),
    }
}

impl Tables for Tails {
    fn names(&self) -> Vec<String> {
        of(&self.progress.walk.target).iter().map(|(name, _)| name.replace(".csv", "")).collect()
    }

    fn write(&self, name: &str, out: &mut dyn Write) -> io::Result<()> {
        let table = of(&self.progress.walk.target)
            .iter()
            .find(|(file, _)| file.strip_suffix(".csv") == Some(name));
        table.map_or(Ok(()), |(_, write)| write(self, out))
    }
}
