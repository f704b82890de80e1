//! Commands tell the truth about how they ended.

use crate::support::{Ended, Scratch};

#[test]
fn a_closed_pipe_hides_no_verdict_and_is_no_failure() {
    let scratch = Scratch::new();
    for (command, code) in
        [("tails --order 6 --steps 1k --out walk", 1), ("sample --keys 10 --out study", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = Ended::from(scratch.command(command).stdout(writer).output().unwrap());
        assert_eq!((ended.code, ended.stderr.contains("not converged")), (Some(code), code == 1));
    }
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_part_of_a_figure_and_spoils_no_earlier_one() {
    let scratch = Scratch::new();
    scratch.ok("census --order 3 --out study");
    scratch.write("cube.svg", "earlier");
    for command in ["plot study", "draw cube --out cube.svg"] {
        let limited = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {command}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &limited, env!("CARGO_BIN_EXE_starmaze")]).current_dir(scratch.path("."));
        Ended::from(shell.output().unwrap()).assert_error(1, ".svg");
    }
    assert!(scratch.names("study/figures").is_empty());
    assert_eq!(scratch.names("."), ["cube.svg", "study"]);
    assert_eq!(scratch.read("cube.svg"), "earlier");
}
