//! The report's benchmarks, and what they say of each card.

use std::fmt;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::runner::Runner;
use crate::cli::commands::devices::Adapter;
use crate::cli::output::{counted, rounded};

/// The order that sizes the studies and that the cards' lines give. It is timed first.
const USUAL_ORDER: u32 = 9;
const ORDERS: [u32; 3] = [USUAL_ORDER, 5, 12];
const WEIGHT: u32 = 7;
pub(super) const WEIGHTS: u32 = WEIGHT * (ORDERS.len() * Dice::BOTH.len()) as u32;

#[derive(Clone, Copy)]
pub(super) enum Dice {
    Fair,
    Loaded,
}

impl Dice {
    const BOTH: [Self; 2] = [Self::Fair, Self::Loaded];

    pub(super) fn name(self) -> &'static str {
        ["fair", "loaded"][self as usize]
    }

    fn p(self) -> f64 {
        [0.5, 0.9][self as usize]
    }
}

/// One of the `results` of `bench --json`.
#[derive(Deserialize)]
struct Timing {
    backend: String,
    device: String,
    software: bool,
    kernel: Option<String>,
    median_keys_per_second: f64,
}

impl Timing {
    /// Whether it is of a GPU in the form that studies use. `bench` names the other forms.
    fn is_of_a_card(&self) -> bool {
        let is_other_form = |form| self.device.ends_with(&format!(" with {form}"));
        self.backend == "gpu" && !self.kernel.as_ref().is_some_and(is_other_form)
    }
}

fn fastest<'a>(
    timings: impl IntoIterator<Item = &'a Timing>,
    is_wanted: impl Fn(&Timing) -> bool,
) -> Option<f64> {
    let wanted = timings.into_iter().filter(|timing| is_wanted(timing));
    wanted.map(|timing| timing.median_keys_per_second).reduce(f64::max)
}

/// The timings at the usual order, for each of [`Dice::BOTH`].
#[derive(Default)]
pub(super) struct Speeds([Vec<Timing>; 2]);

impl Speeds {
    pub(super) fn measure(runner: &mut Runner, adapter: Option<&str>) -> Self {
        let mut speeds = Self::default();
        for order in ORDERS {
            for dice in Dice::BOTH {
                let timings = bench(runner, order, dice, adapter);
                if order == USUAL_ORDER {
                    speeds.0[dice as usize] = timings;
                }
            }
        }
        speeds
    }

    pub(super) fn of_the_cpu(&self, dice: Dice) -> Option<f64> {
        fastest(&self.0[dice as usize], |timing| timing.backend == "cpu")
    }

    pub(super) fn of_all_cards(&self, dice: Dice) -> Option<f64> {
        let cards = self.0[dice as usize].iter().filter(|timing| timing.is_of_a_card());
        cards.map(|timing| timing.median_keys_per_second).reduce(|sum, speed| sum + speed)
    }

    /// Each card that was timed, then each of `expected` that was not.
    pub(super) fn of_cards(
        &self,
        expected: &[&Adapter],
        cpu_threads: Option<usize>,
    ) -> Vec<CardSpeeds> {
        let timed = self.0.iter().flatten().filter(|timing| timing.is_of_a_card());
        let timed = timed.map(|timing| (timing.device.clone(), timing.software));
        let label = |card: &&Adapter| {
            let has_namesake = expected.iter().filter(|other| other.name == card.name).count() > 1;
            if has_namesake { format!("{} #{}", card.name, card.number) } else { card.name.clone() }
        };
        let all_threads =
            cpu_threads.map(|threads| format!(", {}", counted(threads as u64, "thread")));
        let is_whole_cpu = |timing: &Timing| {
            timing.backend == "cpu"
                && all_threads.as_ref().is_none_or(|end| timing.device.ends_with(end))
        };

        let mut cards: Vec<CardSpeeds> = Vec::new();
        for (name, software) in timed.chain(expected.iter().map(|card| (label(card), false))) {
            let [fair, loaded] = self.0.each_ref().map(|timings| {
                let keys_per_second = fastest(timings, |timing| timing.device == name)?;
                let ratio_to_cpu = fastest(timings, is_whole_cpu).map(|cpu| keys_per_second / cpu);
                Some(Speed { keys_per_second, ratio_to_cpu })
            });
            if cards.iter().all(|card| card.name != name) {
                cards.push(CardSpeeds { name, software, order: USUAL_ORDER, fair, loaded });
            }
        }
        cards
    }
}

fn bench(runner: &mut Runner, order: u32, dice: Dice, adapter: Option<&str>) -> Vec<Timing> {
    let (name, mut timings) = (format!("bench-{order}-{}", dice.name()), Vec::<Timing>::new());
    let arguments =
        format!("bench --order {order} --p {} --repeats 3 --json --out {name}", dice.p());
    runner.starmaze(&name, WEIGHT, &arguments, adapter, |output, run| {
        timings = Vec::deserialize(&output["results"])?;
        ensure!(!run.messages.contains("leaving out"), "an engine was left out; see its messages");
        let [cpu, gpu] =
            ["cpu", "gpu"].map(|backend| fastest(&timings, |it| it.backend == backend));
        let (cpu, gpu) = cpu.zip(gpu).context("it did not time both a CPU and a GPU")?;
        Ok(format!("{:.2} s; best keys/s: cpu {}, gpu {}", run.seconds, rounded(cpu), rounded(gpu)))
    });
    timings
}

#[derive(Serialize)]
pub(super) struct CardSpeeds {
    name: String,
    software: bool,
    order: u32,
    fair: Option<Speed>,
    loaded: Option<Speed>,
}

#[derive(Serialize)]
struct Speed {
    keys_per_second: f64,
    /// To the CPU's best kernel, on all its threads.
    ratio_to_cpu: Option<f64>,
}

impl fmt::Display for CardSpeeds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [fair, loaded] = [&self.fair, &self.loaded].map(|speed| {
            let Some(Speed { keys_per_second, ratio_to_cpu }) = speed else {
                return "not measured".into();
            };
            let ratio = |ratio: f64| {
                let decimals = (2.0 - ratio.log10().floor()).max(0.0) as usize;
                format!(" ({ratio:.decimals$} times all the CPU's threads)")
            };
            format!(
                "{} keys/s{}",
                rounded(*keys_per_second),
                ratio_to_cpu.map(ratio).unwrap_or_default()
            )
        });
        let software = if self.software { " (software, not a GPU)" } else { "" };
        write!(f, "{}{software}, order {}: fair {fair}, loaded {loaded}", self.name, self.order)
    }
}
