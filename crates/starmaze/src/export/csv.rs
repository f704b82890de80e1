//! The rows as CSV, with the columns of a `keys.csv` that has its keys.

use std::fs::File;
use std::io::{self, Write};

use rayon::ThreadPool;
use rayon::prelude::*;
use starmaze_core::Measures;
use starmaze_sampler::{Point, Study};

use super::{Format, Row};

/// The rows that one thread turns into text at a time.
const CHUNK_ROWS: usize = 512;

pub(super) struct Csv<'a> {
    file: &'a File,
    measures: Measures,
}

/// About the size of a line.
pub(super) fn row_bytes(study: &Study, point: &Point) -> u64 {
    let last = point.ranges().last().map_or(0, |range| range.last());
    let values =
        study.measures().iter().map(|measure| measure.ceiling(point.order()).to_string().len() + 1);
    let start = format!("{0},{1},{last},{0}:0x\n", point.order(), point.family().axis().1);
    (start.len() + values.sum::<usize>() + point.order().digits().div_ceil(4)) as u64
}

impl<'a> Csv<'a> {
    pub(super) fn start(study: &Study, mut file: &'a File) -> io::Result<Self> {
        let (axis, measures) = (study.points()[0].family().axis().0, study.measures());
        let names: String = measures.iter().map(|measure| format!(",{measure}")).collect();
        writeln!(file, "order,{axis},index{names},key").map(|()| Self { file, measures })
    }
}

impl Format for Csv<'_> {
    fn write(&mut self, point: &Point, rows: &[Row], pool: &ThreadPool) -> io::Result<()> {
        let start = format!("{},{}", point.order(), point.family().axis().1);
        let lines = |rows: &[Row]| {
            let mut text = Vec::new();
            for Row { index, score, key } in rows {
                write!(text, "{start},{index}")?;
                self.measures.iter().try_for_each(|measure| write!(text, ",{}", score[measure]))?;
                writeln!(text, ",{key}")?;
            }
            Ok(text)
        };
        let chunks = pool
            .install(|| rows.par_chunks(CHUNK_ROWS).map(lines).collect::<io::Result<Vec<_>>>())?;
        chunks.iter().try_for_each(|text| self.file.write_all(text))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}
