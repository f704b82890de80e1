//! How many keys a dispatch may take, and the large buffers that all dispatches share.

use std::sync::Mutex;

use starmaze_shaders::{DRAW_KEYS, MOST_TALLY_KEYS, Variant};
use wgpu::BufferUsages;

use crate::poison::locked;

/// Enough for 65,535 keys of order 12, which is a whole dispatch on most devices.
const MOST_BUFFER_BYTES: u64 = 256 << 20;
/// The `tally` pass wants enough workgroups to fill a large card, but each has bins to hand in.
pub(crate) const TALLY_WORKGROUPS: u32 = 512;

/// WebGPU's defaults, which keep the shaders portable, with the adapter's own limits on a dispatch.
pub(crate) fn wanted_limits(offered: &wgpu::Limits) -> wgpu::Limits {
    wgpu::Limits {
        max_compute_workgroups_per_dimension: offered.max_compute_workgroups_per_dimension,
        max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
        max_buffer_size: offered.max_buffer_size,
        ..wgpu::Limits::default()
    }
}

fn most_words(limits: &wgpu::Limits) -> u32 {
    let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    (bytes.min(MOST_BUFFER_BYTES) / 4) as u32
}

/// The most keys in one dispatch. Of all the passes, `draw` or `score` needs the most workgroups.
pub(crate) fn dispatch_keys(variant: Variant, limits: &wgpu::Limits) -> u32 {
    let words_for_a_key = variant.planes().max(variant.stored_words());
    let by_memory = most_words(limits) / words_for_a_key / DRAW_KEYS * DRAW_KEYS;
    let fewest_keys = variant.score_keys().min(variant.draw_keys());
    let by_workgroups = limits.max_compute_workgroups_per_dimension.saturating_mul(fewest_keys);
    by_memory.min(by_workgroups).clamp(1, TALLY_WORKGROUPS * MOST_TALLY_KEYS)
}

pub(crate) fn buffer(device: &wgpu::Device, words: u32, usage: BufferUsages) -> wgpu::Buffer {
    // No binding may be smaller than one of its elements, and the largest is a `vec4`.
    let size = 4 * u64::from(words.max(4));
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A buffer that carries data from one pass of a dispatch to the next. The queue runs dispatches
/// in turn, so one serves them all. It grows as they do, and holds whatever the last one left.
#[derive(Default)]
pub(crate) struct SharedBuffer(Mutex<Option<wgpu::Buffer>>);

impl SharedBuffer {
    pub(crate) fn with_room_for(&self, words: u32, device: &wgpu::Device) -> wgpu::Buffer {
        let mut held = locked(&self.0);
        held.take_if(|held| held.size() < 4 * u64::from(words));
        let grown = || {
            let words = words.next_power_of_two().min(most_words(&device.limits()));
            buffer(device, words, BufferUsages::STORAGE | BufferUsages::COPY_DST)
        };
        held.get_or_insert_with(grown).clone()
    }

    /// Frees the memory, once no submission needs it.
    pub(crate) fn release(&self) {
        locked(&self.0).take();
    }
}
