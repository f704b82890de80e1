//! A finished figure, and its two file formats.

use std::ops::RangeInclusive;

use resvg::{tiny_skia, usvg};

const DOTS_PER_INCH: f64 = 300.0;
/// The side of a PNG's pixel, in points.
pub(crate) const PIXEL: f64 = 72.0 / DOTS_PER_INCH;
/// A bound on the memory that rendering takes, at seven bytes a pixel.
const MAX_PIXELS: f64 = 100e6;

/// A plot or drawing, ready to be saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    svg: String,
    /// Width and height, in points.
    size: (f64, f64),
}

/// Why there is no figure, or no PNG of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FigureError {
    /// The image would have over 100 million pixels.
    #[error("the figure is too large for a PNG; save it as SVG")]
    TooLarge,
    /// The renderer or the encoder refused the figure.
    #[error("cannot make a PNG of the figure: {0}")]
    Render(String),
    /// The key's order is not one that this kind of drawing takes.
    #[error("the key has order {order}, but this drawing {}", describe_orders(orders))]
    #[allow(missing_docs)]
    Order { order: u32, orders: RangeInclusive<u32> },
    /// A solution was asked for, but the key has no start or goal.
    #[error("only a starmaze has a start and a goal; draw starmaze:3, or leave out the solution")]
    NoSolution,
}

fn describe_orders(orders: &RangeInclusive<u32>) -> String {
    match (orders.start(), orders.end()) {
        (only, last) if only == last => {
            format!("needs order {only}; use such a key, or draw this one's grid or circles")
        }
        (_, last) => format!("goes up to order {last}; use a smaller key"),
    }
}

impl Figure {
    pub(crate) fn new(svg: String, size: (f64, f64)) -> Self {
        Self { svg, size }
    }

    /// The text of an SVG file, which needs no font or other file.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The bytes of a PNG file, at 300 dots an inch.
    pub fn png(&self) -> Result<Vec<u8>, FigureError> {
        let pixels = |points: f64| (points / 72.0 * DOTS_PER_INCH).round();
        let (width, height) = (pixels(self.size.0), pixels(self.size.1));
        if width * height > MAX_PIXELS {
            return Err(FigureError::TooLarge);
        }
        let mut pixmap =
            tiny_skia::Pixmap::new(width as u32, height as u32).ok_or(FigureError::TooLarge)?;
        pixmap.fill(tiny_skia::Color::WHITE);
        let options = usvg::Options { dpi: DOTS_PER_INCH as f32, ..Default::default() };
        let tree = usvg::Tree::from_str(&self.svg, &options, &usvg::Resolvers::default())
            .map_err(|error| FigureError::Render(error.to_string()))?;
        resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
        encode(&pixmap).map_err(|error| FigureError::Render(error.to_string()))
    }
}

/// Unlike the pixmap's own encoder, this records the resolution and drops the alpha channel, as
/// journals ask.
fn encode(pixmap: &tiny_skia::Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut rgb = Vec::with_capacity(pixmap.pixels().len() * 3);
    for rgba in pixmap.data().chunks_exact(4) {
        rgb.extend_from_slice(&rgba[..3]);
    }
    let per_metre = (DOTS_PER_INCH / 0.0254).round() as u32;
    let resolution =
        png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(resolution));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    Ok(bytes)
}
