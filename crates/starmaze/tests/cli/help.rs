//! `--version` and `completions`. `src/usage_tests.rs` checks the examples in `--help`.

use crate::support::Scratch;

#[test]
fn the_version_names_the_stream_and_the_format_that_a_study_records() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 3 --keys 10 --out study");
    let record = scratch.record("study");
    let (stream, format) = (&record["stream_version"], &record["format_version"]);
    let program = env!("CARGO_PKG_VERSION");
    assert_eq!(
        scratch.ok("--version"),
        format!("starmaze {program} (key stream {stream}, study format {format})\n")
    );
}

#[test]
fn each_shell_gets_a_script_with_the_commands_and_flags() {
    let scratch = Scratch::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = scratch.ok(&format!("completions {shell}"));
        assert!(script.contains("reproduce") && script.contains("max-rows"), "{shell}");
    }
    scratch.refused("completions csh", "use one of bash, elvish, fish, powershell, zsh");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs bash")]
fn bash_completes_a_flag_and_its_values() {
    let scratch = Scratch::new();
    let completed = |before: &str, word: &str| {
        scratch.write("completions", scratch.ok("completions bash"));
        let script = format!(
            "source completions; COMP_WORDS=(starmaze sample {before} {word}); COMP_CWORD=3
             _starmaze starmaze {word} {before}; echo ${{COMPREPLY[@]}}"
        );
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", &script]).current_dir(scratch.path(".")).output().unwrap().stdout
    };
    assert_eq!(completed("--rows", "--max"), b"--max-rows\n");
    assert_eq!(completed("--backend", "ref"), b"reference\n");
    assert_eq!(completed("--measure", "si"), b"sinks\n");
    assert_eq!(completed("--order", "comp"), b"comp\n");
}
