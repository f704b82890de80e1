//! A study of counts, as work that a folder can hold.

use std::io;
use std::path::Path;

use starmaze_core::Measures;
use starmaze_core::job::{Caller, Result, Work};
use starmaze_sampler::{Point, Study, check_ends};

use super::record::{Fields, outline};
use super::tables::{EXTREMES_CSV, tables};
use super::{load, rows};
use crate::earlier;
use crate::error::damaged;
use crate::store::record::{Kind, Record};
use crate::store::rows::{NewRows, Room, RowPlaces};
use crate::store::stored::{Held, Stored, Table, Words};

impl Stored for Study {
    type Fields = Fields;
    const KINDS: &[Kind] = &[Kind::Sample, Kind::Census];
    const WORDS: Words =
        Words { noun: "study", before_extension: "the smaller study", units: "keys" };

    fn possible_files() -> Vec<String> {
        tables(Measures::ALL, true, true).into_iter().map(|table| table.name).collect()
    }

    fn tables(&self) -> Vec<Table<Self>> {
        tables(self.measures(), self.condition().is_some(), self.design().rows.is_some())
    }

    fn fields(&self, rows: &RowPlaces, _: bool) -> (Kind, Fields) {
        Fields::of(self, rows)
    }

    fn outline(record: &Record<Fields>, path: &Path) -> Result<(Self, RowPlaces, u128)> {
        let (study, rows) = outline(record).map_err(|problem| damaged(path, problem))?;
        let keys = study.keys();
        Ok((study, rows, keys))
    }

    fn emptied(&self) -> Self {
        self.blank()
    }

    fn read_counts(held: &mut Held<Self>, folder: &Path) -> Result<()> {
        load::read_counts(folder, &mut held.work, held.format)
    }

    fn repeats(&self, outline: &Self) -> bool {
        self.has_keys_of(outline)
    }

    /// Records can differ in how they spell a condition or a count of flips.
    fn has_settings_of(&self, other: &Self) -> bool {
        let keys = |study: &Self| {
            let points: Vec<_> = study.points().iter().map(Point::to_string).collect();
            (points, study.design().span, study.shard())
        };
        keys(self) == keys(other) && self.first_difference(other, Caller::Rust).is_none()
    }

    fn check(Held { work: study, rows, format, .. }: &mut Held<Self>, folder: &Path) -> Result<()> {
        let extremes = folder.join(EXTREMES_CSV);
        for point in study.points() {
            let was_counted = |index| point.ranges().any(|range| range.indices().contains(&index));
            for measure in Measures::PLAIN.iter() {
                check_ends(measure, point.tally(), &point.tally().histogram(measure), was_counted)
                    .map_err(|problem| damaged(&extremes, format!("at {point}, {problem}")))?;
            }
        }
        study.confirm(&|| false).map_err(|problem| damaged(&extremes, problem))?;
        if study.rows().is_some() {
            rows::locate(folder, study, rows)?;
            earlier::convert_rows(study, rows, *format);
        }
        Ok(())
    }

    fn earlier_text(&self, table: &Table<Self>, _: u32) -> io::Result<String> {
        Ok(earlier::table_of_study(self, &table.name, table.text(self)?))
    }

    fn take_rows(&mut self) -> Vec<NewRows> {
        rows::take_new(self)
    }

    fn check_room(&self, keys: u128, room: &Room) -> Result<()> {
        rows::check_room(self, keys, room)
    }
}
