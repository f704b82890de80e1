//! PNG, rendered from the SVG.

use std::ops::RangeInclusive;

use resvg::{tiny_skia, usvg};

use crate::error::FigureError;
use crate::shape::Xy;

pub(crate) const USUAL_DPI: u32 = 300;
pub(crate) const DPIS: RangeInclusive<u32> = 10..=2400;
/// The side of a PNG's pixel, in points, at the usual resolution.
pub(crate) const PIXEL: f64 = 72.0 / USUAL_DPI as f64;
/// A bound on the memory that rendering takes, at seven bytes a pixel.
const MAX_PIXELS: f64 = 100e6;

/// `size` is in points.
pub(crate) fn write(svg: &str, size: Xy, dpi: f64) -> Result<Vec<u8>, FigureError> {
    let pixels = |points: f64| (points / 72.0 * dpi).round();
    let (width, height) = (pixels(size.0), pixels(size.1));
    if width * height > MAX_PIXELS {
        return Err(FigureError::TooLarge);
    }
    let mut pixmap =
        tiny_skia::Pixmap::new(width as u32, height as u32).ok_or(FigureError::TooLarge)?;
    pixmap.fill(tiny_skia::Color::WHITE);
    let options = usvg::Options { dpi: dpi as f32, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &options, &usvg::Resolvers::default())
        .map_err(|error| FigureError::Render(error.to_string()))?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
    encode(&pixmap, dpi).map_err(|error| FigureError::Render(error.to_string()))
}

/// Unlike the pixmap's own encoder, this records the resolution and drops the alpha channel, as
/// journals ask.
fn encode(pixmap: &tiny_skia::Pixmap, dpi: f64) -> Result<Vec<u8>, png::EncodingError> {
    let rgb: Vec<_> = pixmap.data().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    let per_metre = (dpi / 0.0254).round() as u32;
    let resolution =
        png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(resolution));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
