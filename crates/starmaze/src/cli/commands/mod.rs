//! One module for each command. Each has its arguments as `Args`, and `Args::run`.

mod bench;
mod census;
mod compare;
mod completions;
mod devices;
mod draw;
mod eval;
mod export;
mod hardware_report;
mod inspect;
mod key;
mod merge;
mod play;
mod plot;
mod reproduce;
mod sample;
mod selftest;
mod slurm;
mod solve;
mod tails;
mod verify;
mod walk;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Sample(sample::Args),
    Census(census::Args),
    Tails(tails::Args),
    Merge(merge::Args),
    SlurmSubmit(slurm::submit::Args),
    #[command(hide = true)]
    SlurmJob(slurm::job::Args),
    Verify(verify::Args),
    Compare(compare::Args),
    Plot(plot::Args),
    Export(export::Args),
    Eval(eval::Args),
    Inspect(inspect::Args),
    Key(key::Args),
    Draw(draw::Args),
    Solve(solve::Args),
    Walk(walk::Args),
    Play(play::Args),
    Reproduce(reproduce::Args),
    Bench(bench::Args),
    Devices(devices::Args),
    Selftest(selftest::Args),
    HardwareReport(hardware_report::Args),
    Completions(completions::Args),
}

impl Command {
    /// A flag that only running the command would find wrong.
    #[cfg(test)]
    pub(super) fn bad_setting(&self) -> Option<crate::BadSetting> {
        match self {
            Self::Sample(args) => args.plan().err(),
            Self::Tails(args) => args.plan().err(),
            Self::Plot(args) => args.request(false).err(),
            _ => None,
        }
    }

    pub(crate) fn may_load_drivers(&self) -> bool {
        match self {
            Self::Sample(args) => args.backend.may_search(),
            Self::Verify(args) => args.full && args.backend.may_search(),
            Self::Census(args) => args.backend.names_a_gpu(),
            Self::Export(args) => args.backend.names_a_gpu(),
            Self::Eval(args) => args.backend.names_a_gpu(),
            Self::Bench(_) | Self::Devices(_) | Self::Selftest(_) => true,
            _ => false,
        }
    }

    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Sample(args) => args.run(),
            Self::Census(args) => args.run(),
            Self::Tails(args) => args.run(),
            Self::Merge(args) => args.run(),
            Self::SlurmSubmit(args) => args.run(),
            Self::SlurmJob(args) => args.run(),
            Self::Verify(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Plot(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Eval(args) => args.run(),
            Self::Inspect(args) => args.run(),
            Self::Key(args) => args.run(),
            Self::Draw(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Walk(args) => args.run(),
            Self::Play(args) => args.run(),
            Self::Reproduce(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Devices(args) => args.run(),
            Self::Selftest(args) => args.run(),
            Self::HardwareReport(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}
