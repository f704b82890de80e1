//! The CSV tables of a walk. `docs/files.md` describes them.

use std::io::{self, Write};

use crate::formats::Tables;
use crate::formats::float::format_float;
use crate::formats::names::{KEPT_CSV, KEYS_CSV, TAILS_CSV, WITNESSES_CSV};
use crate::tails::{KeptMean, Tails, Target};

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
    writeln!(out, "order,p,{},key", names.join(","))?;
    for (key, score) in kept.keys() {
        let values: Vec<_> = measures.clone().map(|measure| score[measure].to_string()).collect();
        writeln!(out, "{order},{p},{},{key}", values.join(","))?;
    }
    Ok(())
}

fn write_kept_means(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let Some(kept) = tails.kept() else { return Ok(()) };
    let Target { order, p, measure, .. } = tails.progress.walk.target;
    writeln!(out, "order,p,{measure},keys,mean_{},se", kept.other_measure())?;
    for (value, KeptMean { keys, mean, se }) in kept.by_value() {
        let (mean, se) = (format_float(mean), se.map(format_float).unwrap_or_default());
        writeln!(out, "{order},{p},{value},{keys},{mean},{se}")?;
    }
    Ok(())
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
