//! Whether an earlier study is the one that a plan asks for.

use std::fmt::Display;

use starmaze_core::job::{Caller, Error, Refusal, RefusalKind, Result};
use starmaze_core::{refuse, worded};

use crate::design::Design;
use crate::point::Point;
use crate::study::Study;

/// `place` is where `found` lies.
pub(crate) fn check_same_study(found: &Study, asked: &Study, place: &dyn Display) -> Result<()> {
    let difference = |caller| {
        let [has, wants] = [found, asked].map(|study| indices(&study.design));
        (found.first_difference(asked, caller))
            .or_else(|| different_point(&found.points, &asked.points))
            .or((has != wants).then_some((has, wants)))
    };
    if difference(Caller::Rust).is_some() {
        return Err(Error::Refused(Refusal::new(RefusalKind::OtherStudy, |caller| {
            let (has, wants) = difference(caller).unwrap_or_default();
            let fix = match asked.design.shard {
                Some(_) => worded!(
                    caller,
                    "use another {OUT} (a shard cannot grow: run further indices with {FIRST}, and merge)"
                ),
                None => worded!(caller, "match it, or use another {OUT}"),
            };
            format!("{place} holds another study, with {has} where this has {wants}; {fix}")
        })));
    }

    let range = asked.design.range()?;
    let last = found.points.iter().flat_map(Point::ranges).map(|done| done.last()).max();
    if let Some(last) = last.filter(|&last| last > range.last()) {
        let keys = u128::from(last - range.first()) + 1;
        refuse!(
            AlreadyLarger,
            "{place} already holds more keys than the {} asked for; use {KEYS} {keys} or more, or another {OUT}",
            range.count()
        );
    }
    let has_gap = |point: &Point| point.ranges().any(|done| done.first() != range.first());
    if asked.design.rows.is_some() && found.points.iter().any(has_gap) {
        refuse!(
            OtherStudy,
            "{place} has gaps between its rows; sample the missing indices into another {OUT}, and merge"
        );
    }
    Ok(())
}

fn indices(design: &Design) -> String {
    let (first, keys) = (design.span.first(), design.span.count());
    match design.shard {
        Some(shard) => format!("shard {shard} of {keys} keys from index {first}"),
        None => format!("keys from index {first}"),
    }
}

fn different_point(found: &[Point], asked: &[Point]) -> Option<(String, String)> {
    let name = |points: &[Point], at: usize| {
        points.get(at).map_or("no further point".into(), Point::to_string)
    };
    (0..found.len().max(asked.len()))
        .map(|at| (name(found, at), name(asked, at)))
        .find(|(a, b)| a != b)
}
