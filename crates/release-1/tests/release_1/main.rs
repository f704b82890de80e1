//! Every documented public item of the first release (commit 4090c0b), as a user's program has it.
//!
//! **This crate is frozen.** If it stops compiling or passing, so do users' programs: mend the
//! library, and leave these files as they are.
//!
//! There is a file for each crate. Its tests use the items, and its `types` module then states each
//! one's exact type and traits. What `docs/library.md` does not promise, such as the wording of
//! messages, is left free, and limits may rise.

#![allow(clippy::type_complexity, reason = "signatures are spelt out in full")]

/// Compiles only if the type has these traits.
macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            check::<$type>()
        };
    };
}

mod core;
mod cpu;
mod figures;
mod gpu;
mod puzzle;
mod study;

use std::panic::{RefUnwindSafe, UnwindSafe};

use starmaze_core::{Key, Measure, Order};
use starmaze_study::{Engines, Plan, Run, Study, Unwatched};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// All the traits that the compiler gives to plain data.
trait Plain: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

fn order(dimensions: u32) -> Order {
    Order::new(dimensions).unwrap()
}

/// Cartan's cube 1619, the starmaze of order 3.
fn cube() -> Key {
    "3:0x653".parse().unwrap()
}

fn small_plan() -> Plan {
    let mut plan = Plan::default();
    (plan.orders, plan.keys, plan.seed) = (vec![order(4)], 200, Some(1));
    plan
}

/// Runs the small plan, and checks its counts against those of the first release.
fn run_small_plan(engines: Engines) -> Study {
    let folder = tempfile::tempdir().unwrap();
    let run = Run::open(folder.path(), &small_plan()).unwrap();
    let study = run.finish(engines, &mut Unwatched).unwrap();
    let coverage = Vec::from_iter(study.points()[0].tally().histogram(Measure::Coverage));
    assert_eq!(coverage, [(8, 3), (9, 11), (10, 31), (11, 50), (12, 76), (13, 18), (14, 11)]);
    study
}
