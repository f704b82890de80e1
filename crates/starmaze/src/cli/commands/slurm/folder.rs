//! The folder of a submission: its `request`, `logs`, `shards` and merged `study`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cli::exit::bad_input;
use crate::cli::output::joined;

pub(super) struct Folder {
    pub(super) path: PathBuf,
    pub(super) shards: u32,
}

impl Folder {
    pub(super) fn shard(&self, number: u32) -> PathBuf {
        self.path.join("shards").join(number.to_string())
    }

    pub(super) fn study(&self) -> PathBuf {
        self.path.join("study")
    }

    pub(super) fn logs(&self) -> PathBuf {
        self.path.join("logs")
    }

    pub(super) fn is_finished(&self) -> bool {
        is_complete(&self.study())
    }

    /// The unfinished shards, in the syntax of `--array`.
    pub(super) fn missing_shards(&self) -> String {
        let missing: Vec<_> =
            (0..self.shards).filter(|&it| !is_complete(&self.shard(it))).collect();
        let run = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        joined(missing.chunk_by(|a, b| a + 1 == *b).map(run), ",")
    }

    /// Makes the folder, unless it holds other files or the study of other flags.
    pub(super) fn claim(&mut self, flags: &[String]) -> Result<()> {
        let path = self.path.display();
        if let Ok(earlier) = fs::read_to_string(self.path.join("request")) {
            if shlex::split(&earlier) != Some(self.request(flags)) {
                let earlier = earlier.trim();
                bail!(bad_input(format!(
                    "{path} was submitted with {earlier}; match it, or use another --out"
                )));
            }
        } else if fs::read_dir(&self.path)
            .into_iter()
            .flatten()
            .flatten()
            .any(|it| it.path() != self.logs())
        {
            bail!(bad_input(format!("{path} holds other files; choose a new folder with --out")));
        }
        let made = fs::create_dir_all(self.logs()).and_then(|()| self.path.canonicalize());
        self.path = made.map_err(|cause| {
            bad_input(format!(
                "cannot write to the folder '{path}': {cause}; choose another with --out"
            ))
        })?;
        Ok(())
    }

    pub(super) fn record_request(&self, flags: &[String]) -> Result<()> {
        let line = shlex::try_join(self.request(flags).iter().map(String::as_str));
        let line = line.context("a flag holds a zero byte")? + "\n";
        Ok(crate::whole_file::write_whole(&self.path.join("request"), line.as_bytes())?)
    }

    /// What makes the study. The row limit does not, so a later submission may raise it.
    fn request(&self, flags: &[String]) -> Vec<String> {
        let mut request = vec!["--shards".into(), self.shards.to_string(), "--".into()];
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            if flag == "--max-rows" {
                flags.next();
            } else if !flag.starts_with("--max-rows=") {
                request.push(flag.clone());
            }
        }
        request
    }
}

fn is_complete(study: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct Record {
        complete: bool,
    }
    let record = fs::read(study.join("run.json")).unwrap_or_default();
    serde_json::from_slice(&record).is_ok_and(|Record { complete }| complete)
}
