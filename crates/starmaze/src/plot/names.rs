//! The points of a sweep, in the names of its figures and their files.

use starmaze_core::Family;

use super::plots::Plots;

/// Gives a name and a value.
type Coordinate = fn(&Family) -> (&'static str, f64);

const COORDINATES: [Coordinate; 2] =
    [|family| ("order", family.order().get().into()), Family::parameter];

/// As in `-order9-p0.5`.
pub(super) fn of_point(family: &Family) -> String {
    COORDINATES.map(|coordinate| of_points([family], coordinate)).concat()
}

/// The values of one coordinate, as in `-order7_9`.
fn of_points<'a>(points: impl IntoIterator<Item = &'a Family>, coordinate: Coordinate) -> String {
    let mut values: Vec<_> = points.into_iter().map(coordinate).collect();
    values.sort_by(|a, b| a.1.total_cmp(&b.1));
    values.dedup();
    let texts: Vec<_> = values.iter().map(|(_, value)| value.to_string()).collect();
    values.first().map(|(name, _)| format!("-{name}{}", texts.join("_"))).unwrap_or_default()
}

impl Plots<'_> {
    /// What to call the files of a figure. One that leaves out points carries those that it has, as
    /// in `coverage-by-p-order7`, so that it never replaces the figure of the whole study.
    pub fn file_stem(&self, name: &str) -> String {
        let picked = || self.laws.iter().map(|(_, law)| &law.family);
        if !self.walks.is_empty() || picked().any(|family| name.contains(&of_point(family))) {
            return name.into();
        }
        let all: Vec<_> = self
            .studies
            .iter()
            .flat_map(|&study| study.laws())
            .filter(|law| law.keys() > 0)
            .collect();
        let part = |coordinate| {
            let whole = of_points(all.iter().map(|law| &law.family), coordinate);
            Some(of_points(picked(), coordinate)).filter(|part| *part != whole).unwrap_or_default()
        };
        name.to_owned() + &COORDINATES.map(part).concat()
    }
}
