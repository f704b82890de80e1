//! Tallies as many fair order-9 keys as its argument says, on one thread, and does nothing else.
//! `benches/count_neon.py` counts its instructions.

use std::error::Error;
use std::hint::black_box;

use starmaze_core::{Dice, Engine, IndexRange, Measures, Order, Probability, Query};
use starmaze_cpu::CpuEngine;

fn main() -> Result<(), Box<dyn Error>> {
    let keys = std::env::args().nth(1).ok_or("give the number of keys")?.parse()?;
    let query = Query::new(Dice::new(Order::new(9)?, Probability::new(0.5)?, 1), Measures::PLAIN);
    black_box(CpuEngine::new(None, Some(1))?.sample(&query, IndexRange::new(0, keys)?)?);
    Ok(())
}
