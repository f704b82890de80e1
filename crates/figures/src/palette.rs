//! Colours that stay apart for colour-blind readers.

use serde::{Deserialize, Serialize};

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Colour(pub(crate) [u8; 3]);

const fn rgb(hex: u32) -> Colour {
    Colour([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8])
}

pub(crate) const PAPER: Colour = rgb(0xffffff);
pub(crate) const INK: Colour = rgb(0x1a1a1a);
pub(crate) const GREY: Colour = rgb(0x555555);
pub(crate) const RULE: Colour = rgb(0xe4e4e4);
pub(crate) const RED: Colour = rgb(0xcc3311);
pub(crate) const WOOD: Colour = rgb(0xdcc6a0);

// Okabe and Ito's palette, less its yellow, which is too pale for a line.
pub(crate) const BLUE: Colour = rgb(0x0072b2);
pub(crate) const VERMILION: Colour = rgb(0xd55e00);
pub(crate) const GREEN: Colour = rgb(0x009e73);
pub(crate) const PURPLE: Colour = rgb(0xcc79a7);
pub(crate) const ORANGE: Colour = rgb(0xe69f00);
pub(crate) const SKY: Colour = rgb(0x56b4e9);

/// The colour mixed with a `share` of white.
pub(crate) fn lighten(colour: Colour, share: f64) -> Colour {
    Colour(colour.0.map(|part| part + (f64::from(255 - part) * share) as u8))
}

/// The colour at a `position` from 0 to 1 along viridis, which also reads in grey.
pub(crate) fn ramp(position: f64) -> Colour {
    Colour(colorous::VIRIDIS.eval_continuous(position.clamp(0.0, 1.0)).as_array())
}

/// The colour of one of `count` series: distinct hues while they last, else steps along the ramp.
pub(crate) fn series(index: usize, count: usize) -> Colour {
    let hues = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY];
    if count <= hues.len() {
        hues[index % hues.len()]
    } else {
        ramp(0.88 * index as f64 / (count - 1) as f64)
    }
}
