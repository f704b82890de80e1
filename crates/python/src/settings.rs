//! Keyword arguments as plans and options.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use starmaze::parse::{self, List};
use starmaze::plot::Request;
use starmaze::{
    Backend, Budget, Filter, Measure, Measures, Options, Order, Plan, TailsPlan, Watcher,
};

use crate::errors::value_error;

/// Each argument that was given, as the text that its flag takes.
#[derive(FromPyObject)]
pub(crate) struct Settings(HashMap<String, String>);

impl Settings {
    pub(crate) fn get<T, E: ToString>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let value = self.0.get(name).map(|text| parse(text)).transpose();
        value.map_err(|error| value_error(format!("{name}: {}", error.to_string())))
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn list<T>(
        &self,
        name: &str,
        parse: fn(&str) -> Result<List<T>, String>,
    ) -> PyResult<Option<Vec<T>>> {
        Ok(self.get(name, parse)?.map(|list| list.0))
    }

    pub(crate) fn orders(&self) -> PyResult<Vec<Order>> {
        Ok(self.list("order", parse::orders)?.unwrap_or(Plan::default().orders))
    }

    /// Those that were named, without the two that are always taken.
    pub(crate) fn measures(&self) -> PyResult<Vec<Measure>> {
        let names =
            |text: &str| text.split_terminator(',').map(str::parse).collect::<Result<_, _>>();
        Ok(self.get("measures", names)?.unwrap_or_default())
    }

    pub(crate) fn plan(&self) -> PyResult<Plan> {
        let families = ["p", "flips", "flips_per_cell", "slope"];
        let mut given = families.iter().filter(|&&name| self.0.contains_key(name));
        if let Some((first, second)) = given.next().zip(given.next()) {
            return Err(value_error(format!(
                "a study has one family of keys; give `{first}` or `{second}`"
            )));
        }
        let mut plan = Plan::default();
        plan.orders = self.orders()?;
        plan.probabilities = self.list("p", parse::probabilities)?.unwrap_or(plan.probabilities);
        plan.flips = self.list("flips", parse::flip_counts)?.unwrap_or_default();
        plan.flips_per_cell = self.list("flips_per_cell", parse::flip_counts)?.unwrap_or_default();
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
        let every_key = self.0.contains_key("rows").then_some(Filter::EVERY_KEY);
        plan.rows = self.get("keep", str::parse)?.or(every_key);
        plan.max_rows = self.get("max_rows", parse::count)?.unwrap_or(plan.max_rows);
        plan.shard = self.get("shard", parse::shard)?;
        plan.command = self.command();
        Ok(plan)
    }

    pub(crate) fn tails_plan(&self) -> PyResult<TailsPlan> {
        let budget = match (self.get("steps", parse::count)?, self.get("time", parse::duration)?) {
            (Some(steps), None) => Budget::Steps(steps),
            (None, Some(time)) => Budget::Time(time),
            _ => return Err(value_error("a walk needs either `steps` or `time`")),
        };
        let order =
            self.get("order", parse::order)?.ok_or_else(|| value_error("a walk needs `order`"))?;
        let mut plan = TailsPlan::new(order, budget);
        plan.p = self.get("p", parse::probability)?.unwrap_or(plan.p);
        plan.measure = self.get("measure", str::parse)?.unwrap_or(plan.measure);
        (plan.min, plan.max) = (self.get("min", parse::value)?, self.get("max", parse::value)?);
        (plan.keep, plan.seed) =
            (self.get("keep", str::parse)?, self.get("seed", parse::identifier)?);
        plan.command = self.command();
        Ok(plan)
    }

    pub(crate) fn request(&self) -> PyResult<Request> {
        let mut request = Request::default();
        request.title = self.text("title").map(Into::into);
        request.width = self.get("width", parse::millimetres)?;
        request.orders = self.list("order", parse::orders)?.unwrap_or_default();
        request.probabilities = self.list("p", parse::probabilities)?.unwrap_or_default();
        request.flips = self.list("flips", parse::flip_counts)?.unwrap_or_default();
        request.flips_per_cell =
            self.list("flips_per_cell", parse::flip_counts)?.unwrap_or_default();
        request.slopes = self.list("slope", parse::slopes)?.unwrap_or_default();
        Ok(request)
    }

    pub(crate) fn options<'a>(
        &self,
        out: Option<PathBuf>,
        watcher: &'a mut dyn Watcher,
    ) -> PyResult<Options<'a>> {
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
            .command(self.command())
            .watcher(watcher);
        let options = self.0.get("adapter").into_iter().fold(options, Options::adapter);
        Ok(out.into_iter().fold(options, Options::out))
    }

    fn command(&self) -> String {
        self.0.get("command").cloned().unwrap_or_default()
    }
}
