//! An open device with its compiled pipelines. wgpu's errors become values here, not panics.

pub(crate) mod memory;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use starmaze_core::EngineError;
use starmaze_shaders::Variant;

use self::memory::SharedBuffer;
use crate::poison::locked;

/// A submission is meant to take under 0.1 s, but a driver may compile its shader first.
const PATIENCE: Duration = Duration::from_secs(120);
/// Lavapipe has taken longer than that over one shader on a busy machine.
const PATIENCE_WITH_SOFTWARE: Duration = Duration::from_secs(1200);

/// The passes of one shader variant, in the order that they run.
#[derive(Clone)]
pub(crate) struct Pipelines {
    pub(crate) draw: Option<wgpu::ComputePipeline>,
    pub(crate) score: wgpu::ComputePipeline,
    pub(crate) tally: wgpu::ComputePipeline,
    pub(crate) keep: wgpu::ComputePipeline,
    /// The most keys that the device lets them take at once.
    pub(crate) dispatch_keys: u32,
}

/// All the engines of an adapter share one device, and with it the shaders that any has compiled.
///
/// A device is never closed, not even one that has failed. wgpu aborts the process if a queue that
/// is being closed reports any error but its loss, a hung one blocks for ever, and the Vulkan loader
/// can crash if one device closes while another opens.
pub(crate) struct Device {
    pub(crate) wgpu: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) bindings: wgpu::BindGroupLayout,
    /// How long to wait for a submission.
    pub(crate) patience: Duration,
    pub(crate) drawn: SharedBuffer,
    pub(crate) scores: SharedBuffer,
    /// Each variant has a lock of its own, so that nobody waits for another one's compiler.
    pipelines: Mutex<HashMap<Variant, Arc<Mutex<Option<Pipelines>>>>>,
    /// The variants that have given known answers on this device.
    pub(crate) proven: Mutex<HashSet<Variant>>,
    first_failure: Arc<OnceLock<String>>,
}

/// wgpu's messages span several lines.
pub(crate) fn failure(cause: impl ToString) -> EngineError {
    EngineError::Device(cause.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
}

impl Device {
    /// The caller must have the [`Turn`](crate::drivers::Turn).
    pub(crate) fn open(
        adapter: &wgpu::Adapter,
        required_limits: wgpu::Limits,
    ) -> Result<&'static Self, EngineError> {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let request = adapter.request_device(&descriptor);
        let (wgpu, queue) = pollster::block_on(request)
            .map_err(|cause| failure(format!("it cannot be opened: {cause}")))?;

        let first_failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (first_failure.clone(), first_failure.clone());
        wgpu.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        wgpu.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| format!("it was lost. {message}"));
        });
        let bindings = bind_group_layout(&wgpu);
        let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let patience = if is_software { PATIENCE_WITH_SOFTWARE } else { PATIENCE };
        Ok(Box::leak(Box::new(Self {
            wgpu,
            queue,
            bindings,
            patience,
            drawn: SharedBuffer::default(),
            scores: SharedBuffer::default(),
            pipelines: Mutex::default(),
            proven: Mutex::default(),
            first_failure,
        })))
    }

    /// Fails once wgpu has reported any error, or the loss of the device.
    pub(crate) fn check(&self) -> Result<(), EngineError> {
        self.first_failure.get().map_or(Ok(()), |cause| Err(failure(cause)))
    }

    /// Gives the device up, for a fault that wgpu did not report. The next call opens another.
    pub(crate) fn give_up(&self, fault: &EngineError) {
        if let EngineError::Device(cause) = fault {
            self.first_failure.get_or_init(|| cause.clone());
        }
    }

    /// Compiles a variant, the first time that it is asked for.
    pub(crate) fn pipelines(
        &self,
        variant: Variant,
        wgsl: fn(Variant) -> String,
    ) -> Result<Pipelines, EngineError> {
        let entry = locked(&self.pipelines).entry(variant).or_default().clone();
        let mut compiled = locked(&entry);
        if let Some(pipelines) = &*compiled {
            return Ok(pipelines.clone());
        }
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal];
        let scopes = scopes.map(|filter| self.wgpu.push_error_scope(filter));
        let pipelines = self.compile(variant, wgsl(variant));
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(error) = errors.first() {
            return Err(failure(format!(
                "it cannot compile the order-{} shader: {error}",
                variant.order
            )));
        }
        self.check()?;
        Ok(compiled.insert(pipelines).clone())
    }

    fn compile(&self, variant: Variant, wgsl: String) -> Pipelines {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module =
            self.wgpu.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout = self.wgpu.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.bindings)],
            ..Default::default()
        });
        let pass = |entry_point| {
            self.wgpu.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(entry_point),
                // The shaders clear their memory in parallel; wgpu would leave it to one invocation.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        };
        Pipelines {
            draw: variant.draws_first().then(|| pass("draw")),
            score: pass("score"),
            tally: pass("tally"),
            keep: pass("keep"),
            dispatch_keys: memory::dispatch_keys(variant, &self.wgpu.limits()),
        }
    }
}

/// The bindings of `parameters.wgsl`. Each dispatch finds its own parameters at a dynamic offset.
fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::BufferBindingType::{Storage, Uniform};
    let writable = Storage { read_only: false };
    let types = [Uniform, writable, writable, writable];
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: ty == Uniform,
            min_binding_size: None,
        },
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}
