//! Runs the binary in a scratch folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use sha2::Digest;

/// A scratch folder, which is also the working directory of the commands.
pub(crate) struct Scratch(tempfile::TempDir);

/// What a command that has ended left behind.
#[derive(Debug)]
pub(crate) struct Ended {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<std::process::Output> for Ended {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Ended {
    /// Checks for this exit code and a single line of error that holds `expected`.
    #[track_caller]
    pub(crate) fn assert_error(&self, code: i32, expected: &str) {
        let is_one_line = self.stderr.starts_with("error: ") && self.stderr.lines().count() == 1;
        assert!(
            self.code == Some(code) && is_one_line && self.stderr.contains(expected),
            "wanted '{expected}' in {self:#?}"
        );
    }
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `arguments` are split as a shell would split them.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_starmaze"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ended {
        self.command(arguments).output().unwrap().into()
    }

    pub(crate) fn run_with_input(&self, arguments: &str, stdin: impl Into<Vec<u8>>) -> Ended {
        assert_cmd::Command::from_std(self.command(arguments))
            .write_stdin(stdin)
            .output()
            .unwrap()
            .into()
    }

    /// Runs a command that must succeed, and gives its stdout.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> String {
        let ended = self.run(arguments);
        assert_eq!(ended.code, Some(0), "{arguments}: {ended:#?}");
        ended.stdout
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    /// Runs a command that must be refused as bad input, before it prints anything.
    #[track_caller]
    pub(crate) fn refused(&self, arguments: &str, expected: &str) {
        let ended = self.run(arguments);
        ended.assert_error(2, expected);
        assert_eq!(ended.stdout, "", "{arguments}");
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// The names in a folder, sorted.
    pub(crate) fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The CSV files of a study, by name.
    pub(crate) fn tables(&self, folder: &str) -> BTreeMap<String, String> {
        let names = self.names(folder).into_iter().filter(|name| name.ends_with(".csv"));
        names.map(|name| (name.clone(), self.read(&format!("{folder}/{name}")))).collect()
    }

    /// Rewrites a file of a folder, and its checksum too.
    pub(crate) fn forge(&self, folder: &str, name: &str, text: &str) {
        let mut record = self.record(folder);
        let checksum: String =
            sha2::Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
        record["sha256"][name] = checksum.into();
        self.write(&format!("{folder}/run.json"), record.to_string());
        self.write(&format!("{folder}/{name}"), text);
    }

    pub(crate) fn record(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{folder}/run.json"))).unwrap()
    }
}

/// False only when `STARMAZE_SKIP_GPU` is set; `scripts/test` reports that.
pub(crate) fn with_gpu() -> bool {
    std::env::var_os("STARMAZE_SKIP_GPU").is_none()
}

/// The values of `--backend` that these tests run.
pub(crate) fn backends() -> impl Iterator<Item = &'static str> {
    ["reference", "cpu"].into_iter().chain(with_gpu().then_some("gpu"))
}

pub(crate) fn copy_folder(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).into_iter().flatten().map(Result::unwrap) {
        fs::create_dir_all(to).unwrap();
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}
