//! One piece of work on the device, from its commands to its read-back.

use std::sync::mpsc;

use starmaze_core::{EngineError, IndexRange, Outcome};
use starmaze_shaders::{DRAW_KEYS, KEEP_KEYS, Source};
use wgpu::BufferUsages;

use crate::device::memory::buffer;
use crate::device::{Device, Pipelines, failure};
use crate::job::{Job, uniform_words};
use crate::report::{Report, lay_out};
use crate::task::Task;

pub(crate) struct Submission {
    pub(crate) range: IndexRange,
    jobs: Vec<Job>,
    index: Option<wgpu::SubmissionIndex>,
    read_back: wgpu::Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Submission {
    /// Starts the work. `given` has the keys if the task does not draw them; they must fit in one
    /// dispatch.
    ///
    /// The report is a new buffer, and so zeroed, and each dispatch first clears its scores: work
    /// that the device drops cannot leave old results.
    pub(crate) fn start(device: &Device, task: &Task, range: IndexRange, given: &[u32]) -> Self {
        let (jobs, report_words) = lay_out(task, range);
        let (variant, gpu, keys) = (task.variant, &device.wgpu, jobs[0].keys);
        let upload = |words: &[u32], usage| {
            let uploaded = buffer(gpu, words.len() as u32, usage | BufferUsages::COPY_DST);
            device.queue.write_buffer(&uploaded, 0, bytemuck::cast_slice(words));
            uploaded
        };
        let uniforms = uniform_words(&jobs, &task.base, variant.key_words());
        let job_bytes = size_of_val(uniforms.as_slice()) / jobs.len();
        let drawn_keys = if variant.draws_first() { keys.next_multiple_of(DRAW_KEYS) } else { 0 };
        let buffers = [
            upload(&uniforms, BufferUsages::UNIFORM),
            match variant.source {
                Source::Given => upload(given, BufferUsages::STORAGE),
                _ => device.drawn.with_room_for(drawn_keys * variant.key_words(), gpu),
            },
            device.scores.with_room_for(keys * variant.planes(), gpu),
            buffer(gpu, report_words, BufferUsages::STORAGE | BufferUsages::COPY_SRC),
        ];
        let read_back = buffer(gpu, report_words, BufferUsages::MAP_READ | BufferUsages::COPY_DST);

        let (bound, [.., scores, report]) = (bind(device, &buffers, job_bytes), &buffers);
        let mut encoder = gpu.create_command_encoder(&Default::default());
        for (number, job) in jobs.iter().enumerate() {
            encoder.clear_buffer(scores, 0, Some(4 * u64::from(job.keys)));
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_bind_group(0, &bound, &[(number * job_bytes) as u32]);
            dispatch(&mut pass, task, job);
        }
        encoder.copy_buffer_to_buffer(report, 0, &read_back, 0, None);
        let index = device.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        // The receiver is gone if the submission was abandoned, and then nobody needs to know.
        read_back.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Self { range, jobs, index, read_back, mapped }
    }

    /// Waits for the outcome. It is `None` if the submission was too large for its report.
    pub(crate) fn finish(
        &self,
        device: &Device,
        task: &Task,
    ) -> Result<Option<Outcome>, EngineError> {
        device.check()?;
        let wait = wgpu::PollType::Wait {
            submission_index: self.index.clone(),
            timeout: Some(device.patience),
        };
        device.wgpu.poll(wait).map_err(failure)?;
        device.check()?;
        self.mapped.recv_timeout(device.patience).map_err(failure)?.map_err(failure)?;
        let bytes = self.read_back.get_mapped_range(..).map_err(failure)?;
        let words = bytemuck::try_cast_slice(&bytes).map_err(failure)?;
        Report { task, range: self.range, jobs: &self.jobs, words }.read()
    }
}

fn bind(device: &Device, buffers: &[wgpu::Buffer], job_bytes: usize) -> wgpu::BindGroup {
    let entry = |(binding, buffer)| {
        let size = wgpu::BufferSize::new(job_bytes as u64).filter(|_| binding == 0);
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        wgpu::BindGroupEntry { binding, resource }
    };
    let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
    let descriptor =
        wgpu::BindGroupDescriptor { label: None, layout: &device.bindings, entries: &entries };
    device.wgpu.create_bind_group(&descriptor)
}

fn dispatch(pass: &mut wgpu::ComputePass, task: &Task, job: &Job) {
    let Pipelines { draw, score, tally, keep, .. } = &task.pipelines;
    let stages = [
        (draw.as_ref(), DRAW_KEYS, 1),
        (Some(score), task.variant.score_keys(), 1),
        (task.tallies.then_some(tally), job.tally_keys, task.variant.planes()),
        (task.filter.is_some().then_some(keep), KEEP_KEYS, 1),
    ];
    for (pipeline, keys_per_workgroup, planes) in stages {
        if let Some(pipeline) = pipeline {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(job.keys.div_ceil(keys_per_workgroup), planes, 1);
        }
    }
}

#[cfg(test)]
mod tests;
