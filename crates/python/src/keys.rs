//! Keys, between text or NumPy's arrays and the library.

use std::borrow::Cow;

use numpy::ndarray::{Array2, ArrayView2};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rayon::prelude::*;
use starmaze::{
    Error, Inspection, Key, KeyBatch, Measures, Order, Score, Ties, Watcher, parse_key,
};

use crate::arrays::{table, unpack};
use crate::digits::{Digit, pack};
use crate::errors::{exception, value_error};
use crate::job::Job;
use crate::settings::Settings;
use crate::threads::in_parallel;

#[pyclass(frozen, module = "starmaze._engine")]
pub(crate) struct Keys(Form);

enum Form {
    Loose(Vec<Key>),
    /// From an array. Making a `Key` of each row would take longer than scoring it.
    Packed(Vec<KeyBatch>),
}

#[derive(FromPyObject)]
enum Digits<'py> {
    U8(PyReadonlyArray2<'py, u8>),
    U16(PyReadonlyArray2<'py, u16>),
    U32(PyReadonlyArray2<'py, u32>),
    U64(PyReadonlyArray2<'py, u64>),
}

#[derive(FromPyObject)]
enum Heights<'py> {
    Floats(PyReadonlyArray2<'py, f64>),
    Signed(PyReadonlyArray2<'py, i64>),
    Unsigned(PyReadonlyArray2<'py, u64>),
}

#[pymethods]
impl Keys {
    #[staticmethod]
    fn parse(py: Python, texts: Vec<String>) -> PyResult<Self> {
        let key = |(at, text): (usize, &String)| {
            parse_key(text).map_err(|error| format!("key {at}: {error}"))
        };
        py.detach(|| texts.iter().enumerate().map(key).collect::<Result<Vec<_>, _>>())
            .map(Self::from)
            .map_err(value_error)
    }

    /// Keys as `export` packs them. Orders 1 and 2 both take a byte, which cannot tell them apart.
    #[staticmethod]
    fn from_bytes(keys: Vec<PyBackedBytes>) -> PyResult<Self> {
        let key = |bytes: &PyBackedBytes| {
            if bytes.len() == 1 {
                return Err(value_error(
                    "a key of one byte may have order 1 or 2; give its digits, or export as CSV",
                ));
            }
            let order =
                order_with(bytes.len(), "a key", "bytes", |order| order.digits().div_ceil(8))?;
            // Only order 3 leaves part of a byte over.
            if !order.digits().is_multiple_of(8) && bytes[1] & 0xf != 0 {
                return Err(value_error(
                    "a key of 2 bytes has order 3, and ends in four zero bits",
                ));
            }
            let word = |bytes: &[u8]| {
                bytes.iter().rev().fold(0, |word, byte| word << 8 | u32::from(byte.reverse_bits()))
            };
            Ok(Key::from_words(order, bytes.chunks(4).map(word).collect()))
        };
        keys.iter().map(key).collect::<PyResult<Vec<_>>>().map(Self::from)
    }

    /// One key, or those in a file. It also says whether there is just one.
    #[staticmethod]
    fn resolve(py: Python, name: &str, mut job: &Job) -> PyResult<(Self, bool)> {
        let found = py.detach(|| starmaze::puzzle::resolve_keys(name));
        let (keys, notes) = found.map_err(value_error)?;
        notes.iter().for_each(|note| job.warn(&format!("{name}: {note}")));
        let is_single = keys.len() == 1;
        Ok((keys.into(), is_single))
    }

    /// A digit that is not 0 or 1 is an `IndexError` with its place, since the caller has its value.
    #[staticmethod]
    fn pack(py: Python, digits: Digits) -> PyResult<Self> {
        fn of<T: Digit>(py: Python, digits: ArrayView2<T>) -> PyResult<Keys> {
            let order = order_with(digits.ncols(), "a key", "digits", Order::digits)?;
            let keys = in_parallel(py, digits.len(), || pack(order, digits))?;
            keys.map(|batches| Keys(Form::Packed(batches)))
                .map_err(pyo3::exceptions::PyIndexError::new_err)
        }
        match digits {
            Digits::U8(digits) => of(py, digits.as_array()),
            Digits::U16(digits) => of(py, digits.as_array()),
            Digits::U32(digits) => of(py, digits.as_array()),
            Digits::U64(digits) => of(py, digits.as_array()),
        }
    }

    #[staticmethod]
    fn uphill(py: Python, heights: Heights, ties: Option<&str>) -> PyResult<Self> {
        fn of<T: PartialOrd + Copy + Sync>(
            py: Python,
            heights: ArrayView2<T>,
            ties: Ties,
        ) -> PyResult<Keys> {
            let key = |at: usize| {
                let place =
                    if heights.nrows() > 1 { format!("landscape {at}: ") } else { String::new() };
                Key::uphill(&heights.row(at).to_vec(), ties)
                    .map_err(|error| format!("{place}{error}"))
            };
            let keys: Vec<_> = in_parallel(py, 16 * heights.len(), || {
                (0..heights.nrows()).into_par_iter().map(key).collect()
            })?;
            keys.into_iter().collect::<Result<Vec<_>, _>>().map(Keys::from).map_err(value_error)
        }
        let ties = match ties {
            None => Ties::Refuse,
            Some("up") => Ties::Up,
            Some("down") => Ties::Down,
            Some(other) => {
                return Err(value_error(format!("ties cannot be '{other}'; use 'up' or 'down'")));
            }
        };
        match heights {
            Heights::Floats(heights) => of(py, heights.as_array(), ties),
            Heights::Signed(heights) => of(py, heights.as_array(), ties),
            Heights::Unsigned(heights) => of(py, heights.as_array(), ties),
        }
    }

    /// The digits of a study's keys, which are made straight into the array.
    #[staticmethod]
    fn draw<'py>(
        py: Python<'py>,
        settings: Settings,
        job: &Job,
    ) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let plan = settings.read(|it| it.plan())?;
        let [query] = &plan.check().map_err(exception)?.study().queries()[..] else {
            return Err(value_error(
                "keys are drawn at one point; give one order, and one value of its family",
            ));
        };
        let (dice, count) = (query.dice(), plan.keys.try_into().unwrap_or(usize::MAX));
        table(py, job, count, dice.order().digits(), |at, row| {
            unpack(&dice.key(plan.first + at as u64), row)
        })
    }

    fn digits<'py>(&self, py: Python<'py>, job: &Job) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let keys = self.keys();
        table(py, job, keys.len(), self.width(Order::digits)?, |at, row| unpack(&keys[at], row))
    }

    fn patterns<'py>(&self, py: Python<'py>, job: &Job) -> PyResult<Bound<'py, PyArray2<u32>>> {
        let (keys, corners) = (self.keys(), self.width(|order| order.corners() as usize)?);
        table(py, job, keys.len(), corners, |at, row| row.copy_from_slice(&keys[at].patterns()))
    }

    /// The names of the columns, and a row of the array for each.
    fn score<'py>(
        &self,
        py: Python<'py>,
        settings: Settings,
        mut job: &Job,
    ) -> PyResult<(Vec<&'static str>, Bound<'py, PyArray2<i64>>)> {
        let measures: Measures = settings.read(|it| it.measures())?.into_iter().collect();
        let columns = py.detach(|| {
            let mut columns = vec![Vec::new(); 1 + measures.iter().count()];
            let mut add = |order: Order, score: Score| {
                let values =
                    [order.get()].into_iter().chain(measures.iter().map(|measure| score[measure]));
                columns
                    .iter_mut()
                    .zip(values)
                    .for_each(|(column, value)| column.push(i64::from(value)));
            };
            match &self.0 {
                Form::Loose(keys) => {
                    let scores = settings
                        .options(None, &mut job)?
                        .score(keys, measures)
                        .map_err(exception)?;
                    keys.iter().zip(scores).for_each(|(key, score)| add(key.order(), score));
                }
                Form::Packed(batches) => {
                    let mut scorer =
                        settings.options(None, &mut job)?.scorer(measures).map_err(exception)?;
                    let (mut done, total) =
                        (0, batches.iter().map(|batch| batch.len() as u128).sum());
                    for batch in batches {
                        if job.should_stop() {
                            return Err(exception(Error::Interrupted));
                        }
                        let scores = scorer.score_batch(batch).map_err(exception)?;
                        scores.into_iter().for_each(|score| add(batch.order(), score));
                        done += batch.len() as u128;
                        Watcher::progress(&mut job, done, total);
                    }
                }
            }
            let columns =
                Array2::from_shape_vec((columns.len(), columns[0].len()), columns.concat())
                    .map_err(value_error)?;
            PyResult::Ok(columns)
        })?;
        let names = ["order"].into_iter().chain(measures.iter().map(|measure| measure.name()));
        Ok((names.collect(), columns.into_pyarray(py)))
    }

    /// The one key, as `ORDER:0xHEX`.
    fn text(&self) -> PyResult<String> {
        self.only().map(|key| key.to_string())
    }

    /// What `inspect --json` prints for the one key.
    fn inspect(&self, py: Python) -> PyResult<String> {
        let key = self.only()?;
        py.detach(|| {
            serde_json::to_string(&starmaze::json::inspection(&key, &Inspection::of(&key)))
        })
        .map_err(value_error)
    }
}

impl From<Vec<Key>> for Keys {
    fn from(keys: Vec<Key>) -> Self {
        Self(Form::Loose(keys))
    }
}

impl Keys {
    fn keys(&self) -> Cow<'_, [Key]> {
        match &self.0 {
            Form::Loose(keys) => keys.into(),
            Form::Packed(batches) => batches.iter().flat_map(KeyBatch::keys).collect(),
        }
    }

    fn only(&self) -> PyResult<Key> {
        match &self.keys()[..] {
            [key] => Ok(key.clone()),
            keys => Err(value_error(format!("this takes one key, not {}", keys.len()))),
        }
    }

    fn width(&self, of_order: fn(Order) -> usize) -> PyResult<usize> {
        let orders: Vec<_> = match &self.0 {
            Form::Loose(keys) => keys.iter().map(Key::order).collect(),
            Form::Packed(batches) => batches.iter().map(KeyBatch::order).collect(),
        };
        let Some(&first) = orders.first() else { return Ok(0) };
        match orders.into_iter().find(|&order| order != first) {
            Some(other) => {
                Err(value_error(format!("keys of orders {first} and {other} do not fit one array")))
            }
            None => Ok(of_order(first)),
        }
    }
}

fn order_with(count: usize, whole: &str, parts: &str, size: fn(Order) -> usize) -> PyResult<Order> {
    let nearest = Order::all().min_by_key(|&order| size(order).abs_diff(count));
    nearest.filter(|&order| size(order) == count).ok_or_else(|| {
        let hint = nearest.map(|order| format!("; order {order} needs {}", size(order)));
        value_error(format!("{whole} cannot have {count} {parts}{}", hint.unwrap_or_default()))
    })
}
