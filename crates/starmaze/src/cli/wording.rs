//! The library's errors, in terms of flags.

use crate::Error;
use starmaze_study::Setting;

pub(crate) fn with_flags(error: &Error) -> String {
    match error {
        Error::Refused(refusal) => refusal.worded(flag),
        Error::Engine(refusal) if refusal.is_refusal() => format!("{refusal}; use --backend auto"),
        Error::Unfinished { folder, command } => format!(
            "{}: the study is unfinished; finish it with its command, --out naming this folder: {command}",
            folder.display()
        ),
        Error::RowLimit(rows) => {
            format!("stopped at the limit of {rows} kept rows; raise --max-rows to go on")
        }
        other => other.to_string(),
    }
}

fn flag(setting: Setting) -> &'static str {
    match setting {
        Setting::Out => "--out",
        Setting::Keys => "--keys",
        Setting::First => "--first",
        Setting::P => "--p",
        Setting::Block => "--block",
        Setting::Flips => "--flips",
        Setting::FlipsPerCell => "--flips-per-cell",
        Setting::Slope => "--slope",
        Setting::Time => "--time",
        Setting::UntilSe => "--until-se",
        Setting::Seed => "--seed",
        Setting::Shard => "--shard",
        Setting::Rows => "--rows",
        Setting::Keep => "--keep",
        Setting::MaxRows => "--max-rows",
        Setting::Min => "--min",
        Setting::Max => "--max",
        Setting::Steps => "--steps",
        Setting::Sample => "`starmaze sample`",
        Setting::Tails => "`starmaze tails`",
        Setting::JobArray => "--array=",
        Setting::Overlay => "--sample",
    }
}
