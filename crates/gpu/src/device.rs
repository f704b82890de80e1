//! An open device with its compiled pipelines. wgpu's errors become values here, not panics.

pub(crate) mod memory;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use starmaze_core::EngineError;
use starmaze_shaders::Variant;

use self::memory::SharedBuffer;
use crate::{Adapter, AdapterKind};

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

pub(crate) struct Device {
    pub(crate) wgpu: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) bindings: wgpu::BindGroupLayout,
    /// How long to wait for a submission.
    pub(crate) patience: Duration,
    pub(crate) drawn: SharedBuffer,
    pub(crate) scores: SharedBuffer,
    pipelines: HashMap<Variant, Pipelines>,
    first_failure: Arc<OnceLock<String>>,
}

/// wgpu's messages span several lines.
pub(crate) fn failure(cause: impl ToString) -> EngineError {
    EngineError::Device(cause.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
}

impl Device {
    pub(crate) fn open(adapter: &Adapter) -> Result<Self, EngineError> {
        Self::with_limits(adapter, memory::wanted_limits(&adapter.wgpu.limits()))
    }

    pub(crate) fn with_limits(
        adapter: &Adapter,
        required_limits: wgpu::Limits,
    ) -> Result<Self, EngineError> {
        /// Some drivers crash when two threads create devices at once.
        static OPENING: Mutex<()> = Mutex::new(());
        let _alone = OPENING.lock().unwrap_or_else(PoisonError::into_inner);
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let request = adapter.wgpu.request_device(&descriptor);
        let (wgpu, queue) = pollster::block_on(request).map_err(failure)?;

        let first_failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (first_failure.clone(), first_failure.clone());
        wgpu.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        wgpu.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| format!("it was lost. {message}"));
        });
        let bindings = bind_group_layout(&wgpu);
        let is_software = adapter.kind() == AdapterKind::Software;
        let patience = if is_software { PATIENCE_WITH_SOFTWARE } else { PATIENCE };
        Ok(Self {
            wgpu,
            queue,
            bindings,
            patience,
            drawn: SharedBuffer::default(),
            scores: SharedBuffer::default(),
            pipelines: HashMap::new(),
            first_failure,
        })
    }

    /// Fails once wgpu has reported any error, or the loss of the device.
    pub(crate) fn check(&self) -> Result<(), EngineError> {
        self.first_failure.get().map_or(Ok(()), |cause| Err(failure(cause)))
    }

    /// Compiles a variant, the first time that it is asked for.
    pub(crate) fn pipelines(
        &mut self,
        variant: Variant,
        wgsl: fn(Variant) -> String,
    ) -> Result<Pipelines, EngineError> {
        if let Some(pipelines) = self.pipelines.get(&variant) {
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
        self.pipelines.insert(variant, pipelines.clone());
        Ok(pipelines)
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
