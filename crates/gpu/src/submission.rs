//! One piece of work on the device, from its commands to its read-back.

use std::sync::mpsc;
use std::time::Duration;

use starmaze_core::{EngineError, IndexRange, Outcome};
use starmaze_shaders::{DRAW_KEYS, KEEP_KEYS, Source};
use wgpu::BufferUsages;

use crate::device::memory::buffer;
use crate::device::{Device, Pipelines, failure};
use crate::parameters::{Parameters, uniform_words};
use crate::results::{Results, lay_out};
use crate::workload::Workload;

pub(crate) struct Submission {
    pub(crate) range: IndexRange,
    dispatches: Vec<Parameters>,
    index: Option<wgpu::SubmissionIndex>,
    read_back: wgpu::Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Submission {
    /// Starts the work. `given` has the keys if the workload does not draw them; they must fit in one
    /// dispatch.
    ///
    /// The results are a new buffer, and so zeroed, and each dispatch first clears its scores: work
    /// that the device drops cannot leave old ones.
    pub(crate) fn start(
        device: &Device,
        workload: &Workload,
        range: IndexRange,
        given: &[u32],
    ) -> Self {
        let (dispatches, result_words) = lay_out(workload, range);
        let (variant, gpu, keys) = (workload.variant, &device.wgpu, dispatches[0].keys);
        let upload = |words: &[u32], usage| {
            let uploaded = buffer(gpu, words.len() as u32, usage | BufferUsages::COPY_DST);
            device.queue.write_buffer(&uploaded, 0, bytemuck::cast_slice(words));
            uploaded
        };
        let uniforms = uniform_words(&dispatches, &workload.base, variant.key_words());
        let parameter_bytes = size_of_val(uniforms.as_slice()) / dispatches.len();
        let drawn_words = keys.next_multiple_of(DRAW_KEYS) * variant.stored_words();
        let buffers = [
            upload(&uniforms, BufferUsages::UNIFORM),
            match variant.source {
                Source::Given => upload(given, BufferUsages::STORAGE),
                _ => device.drawn.with_room_for(drawn_words, gpu),
            },
            device.scores.with_room_for(keys * variant.planes(), gpu),
            buffer(gpu, result_words, BufferUsages::STORAGE | BufferUsages::COPY_SRC),
        ];
        let read_back = buffer(gpu, result_words, BufferUsages::MAP_READ | BufferUsages::COPY_DST);

        let (bound, [.., scores, results]) = (bind(device, &buffers, parameter_bytes), &buffers);
        let mut encoder = gpu.create_command_encoder(&Default::default());
        for (number, parameters) in dispatches.iter().enumerate() {
            encoder.clear_buffer(scores, 0, Some(4 * u64::from(parameters.keys)));
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_bind_group(0, &bound, &[(number * parameter_bytes) as u32]);
            dispatch(&mut pass, workload, parameters);
        }
        encoder.copy_buffer_to_buffer(results, 0, &read_back, 0, None);
        let index = device.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        // The receiver is gone if the submission was abandoned, and then nobody needs to know.
        read_back.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Self { range, dispatches, index, read_back, mapped }
    }

    /// Waits for the outcome. It is `None` if the submission was too large for its results.
    pub(crate) fn finish(
        &self,
        device: &Device,
        workload: &Workload,
    ) -> Result<Option<Outcome>, EngineError> {
        self.read(device, workload).inspect_err(|fault| device.give_up(fault))
    }

    pub(crate) fn wait(&self, device: &Device, limit: Duration) -> Result<(), EngineError> {
        device.check()?;
        let wait =
            wgpu::PollType::Wait { submission_index: self.index.clone(), timeout: Some(limit) };
        device.wgpu.poll(wait).map(drop).map_err(failure)
    }

    fn read(&self, device: &Device, workload: &Workload) -> Result<Option<Outcome>, EngineError> {
        self.wait(device, device.patience)?;
        device.check()?;
        self.mapped.recv_timeout(device.patience).map_err(failure)?.map_err(failure)?;
        let bytes = self.read_back.get_mapped_range(..).map_err(failure)?;
        let words = bytemuck::try_cast_slice(&bytes).map_err(failure)?;
        Results { workload, range: self.range, dispatches: &self.dispatches, words }.read()
    }
}

fn bind(device: &Device, buffers: &[wgpu::Buffer], parameter_bytes: usize) -> wgpu::BindGroup {
    let entry = |(binding, buffer)| {
        let size = wgpu::BufferSize::new(parameter_bytes as u64).filter(|_| binding == 0);
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        wgpu::BindGroupEntry { binding, resource }
    };
    let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
    let descriptor =
        wgpu::BindGroupDescriptor { label: None, layout: &device.bindings, entries: &entries };
    device.wgpu.create_bind_group(&descriptor)
}

fn dispatch(pass: &mut wgpu::ComputePass, workload: &Workload, parameters: &Parameters) {
    let Pipelines { draw, score, tally, keep, .. } = &workload.pipelines;
    let stages = [
        (draw.as_ref(), workload.variant.draw_keys(), 1),
        (Some(score), workload.variant.score_keys(), 1),
        (workload.tallies.then_some(tally), parameters.tally_keys, workload.variant.planes()),
        (workload.filter.is_some().then_some(keep), KEEP_KEYS, 1),
    ];
    for (pipeline, keys_per_workgroup, planes) in stages {
        if let Some(pipeline) = pipeline {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(parameters.keys.div_ceil(keys_per_workgroup), planes, 1);
        }
    }
}

#[cfg(test)]
mod tests;
