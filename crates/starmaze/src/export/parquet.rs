//! The rows as Parquet. `docs/datasets.md` describes the file.

use std::fs::File;
use std::io;
use std::mem::replace;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use rayon::ThreadPool;
use starmaze_core::{Family, Measures};
use starmaze_folder::settings_json;
use starmaze_sampler::{Point, Study};

use super::{Format, Row};

/// A row group is held in memory until it has this much.
const GROUP_BYTES: usize = 32 << 20;
/// The footer lists every row group, and is held in memory too. This makes about 30,000 of them.
pub(super) const MOST_BYTES: u128 = 1_000_000_000_000;
/// The keys that are handed to the writer at once.
const KEYS_AT_ONCE: usize = 1024;

/// About the size of a row: its index, its measures in a dictionary, and its key with the length.
pub(super) fn row_bytes(study: &Study, point: &Point) -> u64 {
    (8 + 2 * study.measures().iter().count() + 4 + point.order().digits().div_ceil(8)) as u64
}

pub(super) struct Parquet<'a> {
    writer: SerializedFileWriter<&'a File>,
    measures: Measures,
    has_whole_parameter: bool,
    group: Group,
}

/// The columns of the rows that wait.
#[derive(Default)]
struct Group {
    orders: Vec<i64>,
    parameters: Vec<f64>,
    indices: Vec<i64>,
    values: Vec<Vec<i64>>,
    /// End to end, with where each one ends.
    keys: Vec<u8>,
    key_ends: Vec<usize>,
}

impl Group {
    fn add(&mut self, point: &Point, Row { index, score, key }: &Row, measures: Measures) {
        self.orders.push(key.order().get().into());
        self.parameters.push(point.family().parameter().1);
        self.indices.push(index.cast_signed());
        for (at, measure) in measures.iter().enumerate() {
            if at == self.values.len() {
                self.values.push(Vec::new());
            }
            self.values[at].push(score[measure].into());
        }
        let end = self.keys.len() + key.order().digits().div_ceil(8);
        self.keys.extend(key.words().iter().flat_map(|word| word.reverse_bits().to_be_bytes()));
        self.keys.truncate(end);
        self.key_ends.push(end);
    }

    /// Keeps the memory, which is slow to get afresh.
    fn clear(&mut self) {
        self.orders.clear();
        self.parameters.clear();
        self.indices.clear();
        self.values.iter_mut().for_each(Vec::clear);
        self.keys.clear();
        self.key_ends.clear();
    }

    /// About what it takes in the file.
    fn bytes(&self) -> usize {
        self.keys.len() + self.indices.len() * (12 + 2 * self.values.len())
    }
}

impl<'a> Parquet<'a> {
    pub(super) fn start(study: &Study, file: &'a File) -> io::Result<Self> {
        let (family, measures) = (study.points()[0].family(), study.measures());
        let has_whole_parameter = matches!(family, Family::Flips(_));
        let parameter = if has_whole_parameter { "int64" } else { "double" };
        // Readers compute in the file's own types, so narrow or unsigned ones would wrap round.
        let column = |measure| format!("required int64 {measure};");
        let schema = format!(
            "message keys {{ required int64 order; required {parameter} {};
             required int64 index (INTEGER(64,false)); {} required binary key; }}",
            family.parameter().0,
            measures.iter().map(column).collect::<String>(),
        );
        // Random keys do not compress, and their least and greatest say nothing.
        let properties = WriterProperties::builder()
            .set_compression(Compression::UNCOMPRESSED)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_column_statistics_enabled("key".into(), EnabledStatistics::None)
            .set_column_dictionary_enabled("key".into(), false)
            .set_column_dictionary_enabled("index".into(), false)
            .set_key_value_metadata(Some(vec![KeyValue::new(
                "starmaze".into(),
                settings_json(study),
            )]));
        let schema = Arc::new(parse_message_type(&schema).map_err(cause)?);
        let writer =
            SerializedFileWriter::new(file, schema, Arc::new(properties.build())).map_err(cause)?;
        Ok(Self { writer, measures, has_whole_parameter, group: Group::default() })
    }

    fn write_group(&mut self) -> Result<()> {
        let Group { orders, parameters, indices, values, keys, key_ends } = &mut self.group;
        let mut group = self.writer.next_row_group()?;
        write_column::<Int64Type>(&mut group, [&orders])?;
        if self.has_whole_parameter {
            let counts: Vec<_> = parameters.iter().map(|&count| count as i64).collect();
            write_column::<Int64Type>(&mut group, [counts])?;
        } else {
            write_column::<DoubleType>(&mut group, [&parameters])?;
        }
        write_column::<Int64Type>(&mut group, [&indices])?;
        values.iter().try_for_each(|values| write_column::<Int64Type>(&mut group, [values]))?;
        let mut start = 0;
        let batch = |ends: &[usize]| {
            let (first, bytes) = (start, ByteArray::from(&keys[start..ends[ends.len() - 1]]));
            let key = |&end: &usize| bytes.slice(start - first, end - replace(&mut start, end));
            ends.iter().map(key).collect::<Vec<_>>()
        };
        write_column::<ByteArrayType>(&mut group, key_ends.chunks(KEYS_AT_ONCE).map(batch))?;
        self.group.clear();
        group.close().map(drop)
    }
}

impl Format for Parquet<'_> {
    fn write(&mut self, point: &Point, rows: &[Row], _: &ThreadPool) -> io::Result<()> {
        for row in rows {
            self.group.add(point, row, self.measures);
            // Looked at after each row, so that the file does not depend on the batches.
            if self.group.bytes() >= GROUP_BYTES {
                self.write_group().map_err(cause)?;
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        if !self.group.indices.is_empty() {
            self.write_group().map_err(cause)?;
        }
        self.writer.close().map(drop).map_err(cause)
    }
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<&File>,
    batches: impl IntoIterator<Item = impl AsRef<[T::T]>>,
) -> Result<()> {
    let absent = || ParquetError::General("the schema lacks a column".into());
    let mut column = group.next_column()?.ok_or_else(absent)?;
    for batch in batches {
        column.typed::<T>().write_batch(batch.as_ref(), None, None)?;
    }
    column.close()
}

/// A failure to write is told in the system's own words.
fn cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => io::Error::other(cause),
        other => io::Error::other(other),
    }
}
