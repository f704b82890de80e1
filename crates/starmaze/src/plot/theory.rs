//! The families at which theory's curve is worked out.

use std::f64::consts::PI;
use std::sync::Arc;

use starmaze_core::{Coins, Family, Flips, Landscape, Probability};

/// A sweep with this many points gives a smooth curve by itself.
const SMOOTH: usize = 100;
/// Above this order each place takes long, so there are only the sweep's own.
const MAX_ORDER: u32 = 12;

/// The families of a sweep along its parameter, rising, with more between them if they are few.
pub(super) fn filled_in(mut families: Vec<Family>) -> Vec<Family> {
    let [first, .., last] = &families[..] else { return families };
    if families.len() >= SMOOTH || first.order().get() > MAX_ORDER {
        return families;
    }
    let (low, high) = (first.parameter().1, last.parameter().1);
    // Closer at the ends, where the curves are steep.
    let place = |step: usize| {
        low + (high - low) * (1.0 - libm::cos(PI * step as f64 / SMOOTH as f64)) / 2.0
    };
    let between: Vec<_> = (1..SMOOTH).filter_map(|step| moved(first, place(step))).collect();
    families.extend(between);
    families.sort_by_key(Family::place);
    families.dedup_by_key(|family| family.place());
    families
}

/// A family like this one, at another value of its parameter.
fn moved(family: &Family, to: f64) -> Option<Family> {
    Some(match family {
        Family::Coins(coins) => {
            Family::Coins(Coins { p: Probability::new(to).ok()?, ..coins.clone() })
        }
        Family::Flips(flips) => Family::Flips(
            Flips::new(flips.scope(), to.round() as u32, Arc::new(flips.base().clone())).ok()?,
        ),
        Family::Landscape(landscape) => {
            Family::Landscape(Landscape::new(landscape.order(), to).ok()?)
        }
    })
}
