//! Plans and options from text. The command's flags and Python's arguments both come this way.

use std::collections::HashMap;
use std::fmt;

use crate::parse::{self, List};
use crate::{
    Backend, Budget, Caller, CensusPlan, Filter, Measure, Measures, Options, Order, Plan, TailsPlan,
};

/// Each setting that was given, by its name in Python, as the text that its flag takes.
#[derive(Clone, Debug, Default)]
pub struct Settings(HashMap<String, String>);

/// A setting whose text does not read, or which does not go with the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadSetting {
    name: Option<&'static str>,
    problem: String,
}

type Result<T, E = BadSetting> = std::result::Result<T, E>;

impl BadSetting {
    fn of_several(problem: impl ToString) -> Self {
        Self { name: None, problem: problem.to_string() }
    }

    /// The message, with the setting under the name that the caller's users know.
    pub fn worded(&self, caller: Caller) -> String {
        match (self.name, caller) {
            (None, _) => self.problem.clone(),
            (Some("measures"), Caller::Command) => format!("--measure: {}", self.problem),
            (Some(name), Caller::Command) => {
                format!("--{}: {}", name.replace('_', "-"), self.problem)
            }
            (Some(name), _) => format!("{name}: {}", self.problem),
        }
    }
}

impl fmt::Display for BadSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Caller::Rust))
    }
}

impl std::error::Error for BadSetting {}

impl<N: Into<String>, T: Into<String>> FromIterator<(N, T)> for Settings {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(given: I) -> Self {
        Self(given.into_iter().map(|(name, text)| (name.into(), text.into())).collect())
    }
}

impl Settings {
    fn get<T, E: ToString>(
        &self,
        name: &'static str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        let value = self.text(name).map(parse).transpose();
        value.map_err(|problem| BadSetting { name: Some(name), problem: problem.to_string() })
    }

    /// A setting as it was given.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn list<T>(
        &self,
        name: &'static str,
        parse: fn(&str) -> Result<List<T>, String>,
    ) -> Result<Option<Vec<T>>> {
        Ok(self.get(name, parse)?.map(|list| list.0))
    }

    /// The list `order`.
    pub fn orders(&self) -> Result<Vec<Order>> {
        Ok(self.list("order", parse::orders)?.unwrap_or(Plan::default().orders))
    }

    /// The measures that were named, without the two that are always taken.
    pub fn measures(&self) -> Result<Vec<Measure>> {
        let names =
            |text: &str| text.split_terminator(',').map(str::parse).collect::<Result<_, _>>();
        Ok(self.get("measures", names)?.unwrap_or_default())
    }

    /// The plan of a sample.
    pub fn plan(&self) -> Result<Plan> {
        let families = ["p", "flips", "flips_per_cell", "slope"];
        let mut given = families.iter().filter(|&&name| self.0.contains_key(name));
        if let Some((first, second)) = given.next().zip(given.next()) {
            return Err(BadSetting::of_several(format!(
                "a study has one family of keys; give `{first}` or `{second}`"
            )));
        }
        let mut plan = Plan::default();
        plan.orders = self.orders()?;
        plan.probabilities = self.list("p", parse::probabilities)?.unwrap_or(plan.probabilities);
        (plan.flips, plan.flip_shares) = self.get("flips", parse::flips)?.unwrap_or_default();
        (plan.flips_per_cell, plan.flip_shares_per_cell) =
            self.get("flips_per_cell", parse::flips)?.unwrap_or_default();
        plan.slopes = self.list("slope", parse::slopes)?.unwrap_or_default();
        plan.first = self.get("first", parse::identifier)?.unwrap_or(plan.first);
        plan.time = self.get("time", parse::duration)?;
        plan.until_se = self.get("until_se", parse::standard_error)?;
        plan.keys = self.get("keys", parse::count)?.unwrap_or(if plan.stops_itself() {
            u64::MAX
        } else {
            plan.keys
        });
        plan.seed = self.get("seed", parse::identifier)?;
        plan.base = self.get("base", str::parse)?;
        plan.block = self.get("block", parse::block)?.unwrap_or(plan.block);
        plan.measures = self.measures()?.into_iter().collect::<Measures>();
        plan.condition = self.get("where", str::parse)?;
        let every_key = self.0.contains_key("rows").then_some(Filter::EVERY_KEY);
        plan.rows = self.get("keep", str::parse)?.or(every_key);
        plan.max_rows = self.get("max_rows", parse::count)?.unwrap_or(plan.max_rows);
        plan.shard = self.get("shard", parse::shard)?;
        Ok(plan)
    }

    /// The plan of a census.
    pub fn census_plan(&self) -> Result<CensusPlan> {
        let mut plan = CensusPlan::new(&self.orders()?, self.measures()?);
        (plan.condition, plan.keep) =
            (self.get("where", str::parse)?, self.get("keep", str::parse)?);
        Ok(plan)
    }

    /// The plan of a walk.
    pub fn tails_plan(&self) -> Result<TailsPlan> {
        let budget = match (self.get("steps", parse::count)?, self.get("time", parse::duration)?) {
            (Some(steps), None) => Budget::Steps(steps),
            (None, Some(time)) => Budget::Time(time),
            _ => return Err(BadSetting::of_several("a walk needs either `steps` or `time`")),
        };
        let one_order = |text: &str| {
            parse::order(text).map_err(|_| "a walk has one order; use a whole number from 2 to 10")
        };
        let order = self
            .get("order", one_order)?
            .ok_or_else(|| BadSetting::of_several("a walk needs `order`"))?;
        let mut plan = TailsPlan::new(order, budget);
        plan.p = self.get("p", parse::probability)?.unwrap_or(plan.p);
        plan.measure = self.get("measure", str::parse)?.unwrap_or(plan.measure);
        (plan.min, plan.max) = (self.get("min", parse::value)?, self.get("max", parse::value)?);
        (plan.keep, plan.seed) =
            (self.get("keep", str::parse)?, self.get("seed", parse::identifier)?);
        plan.threads = self.get("threads", parse::threads)?;
        Ok(plan)
    }

    /// What to draw.
    #[cfg(feature = "figures")]
    pub fn request(&self) -> Result<crate::plot::Request> {
        let (flips, flip_shares) = self.get("flips", parse::flips)?.unwrap_or_default();
        let (flips_per_cell, flip_shares_per_cell) =
            self.get("flips_per_cell", parse::flips)?.unwrap_or_default();
        Ok(crate::plot::Request {
            labels: Vec::new(),
            title: self.text("title").map(Into::into),
            width: self.get("width", parse::millimetres)?,
            x_scale: self.get("x_scale", parse::scale)?,
            y_scale: self.get("y_scale", parse::scale)?,
            x_range: self.get("x_range", parse::axis_range)?,
            y_range: self.get("y_range", parse::axis_range)?,
            x_label: self.text("x_label").map(Into::into),
            y_label: self.text("y_label").map(Into::into),
            dpi: self.get("dpi", parse::dpi)?,
            orders: self.list("order", parse::orders)?.unwrap_or_default(),
            probabilities: self.list("p", parse::probabilities)?.unwrap_or_default(),
            flips,
            flips_per_cell,
            flip_shares,
            flip_shares_per_cell,
            slopes: self.list("slope", parse::slopes)?.unwrap_or_default(),
        })
    }

    /// The back end, and the `command` for a folder's record.
    pub fn options<'a>(&self) -> Result<Options<'a>> {
        let backend = |name: &str| match name {
            "auto" => Ok(Backend::Auto),
            "cpu" => Ok(Backend::Cpu),
            "gpu" => Ok(Backend::Gpu),
            "reference" => Ok(Backend::Reference),
            _ => Err(format!("there is none called '{name}'; use auto, cpu, gpu or reference")),
        };
        let options = Options::new()
            .backend(self.get("backend", backend)?.unwrap_or_default())
            .simd(self.get("simd", parse::simd)?)
            .threads(self.get("threads", parse::threads)?)
            .command(self.text("command").unwrap_or_default());
        Ok(self.text("adapter").into_iter().fold(options, Options::adapter))
    }
}
