//! `solve`, `walk` and `play`.

use serde_json::{Value, json};

use crate::support::Scratch;

fn fields<const N: usize>(report: &Value, names: [&str; N]) -> Value {
    names.iter().map(|name| report.get(name).expect(name).clone()).collect()
}

/// The final report of a game that must end well.
fn played(arguments: &str, moves: impl ToString) -> Value {
    let ended =
        Scratch::new().run_with_input(&format!("play {arguments} --json"), moves.to_string());
    assert_eq!(ended.code, Some(0), "{ended:#?}");
    serde_json::from_str(&ended.stdout).unwrap()
}

#[test]
fn both_solutions_of_the_classic_maze_win_when_played() {
    let report = Scratch::new().json("solve --order 9");
    assert_eq!(fields(&report, ["moves", "solutions", "reachable"]), json!([11, "960", 511]));
    for cells in [&report["path"], &report["seven_phase"]] {
        let game = played("", cells);
        assert_eq!(fields(&game, ["status", "moves", "pattern"]), json!(["goal", 11, 495]));
    }
    assert_eq!(Scratch::new().json("solve starmaze"), report);
}

#[test]
fn solve_says_what_is_unusual_about_an_order() {
    let scratch = Scratch::new();
    let text = scratch.ok("solve --order 13");
    for said in ["9 moves, beats n + 2 = 15", "only a quarter", "2,047 of 8,192", "the last yin"] {
        assert!(text.contains(said), "{text}");
    }
    assert!(scratch.ok("solve --order 11").contains("14 moves, exceeds n + 2 = 13"));
    assert_eq!(scratch.json("solve --order 11")["seven_phase"], Value::Null);
    assert_eq!(scratch.json("solve --order 9")["notes"], json!([]));
}

#[test]
fn large_mazes_have_seven_phases_and_a_reason_for_the_rest() {
    let report = Scratch::new().json("solve --order 10,001");
    let searched = fields(&report, ["moves", "solutions", "reachable", "path"]);
    assert_eq!(searched, json!([null, null, null, null]));
    assert!(report["reason"].as_str().unwrap().contains("the limit is order 25"));
    assert_eq!(report["seven_phase"].as_array().unwrap().len(), 10_003);
    assert_eq!(report["phases"][2].as_array().unwrap().len(), 4999);
}

#[test]
fn solve_joins_two_patterns_of_any_key_or_says_that_nothing_does() {
    let scratch = Scratch::new();
    let way = scratch.json("solve 3:1619 --from 4 --to 3");
    let expected = json!([5, [3, 1, 2, 1, 3], [3, 7, 6, 4, 5, 1], [4, 1, 2, 5, 6, 3]]);
    assert_eq!(fields(&way, ["moves", "path", "corners", "patterns"]), expected);
    for ends in ["--from cells:3 --to cells:1,2", "--from corner:3 --to 0b011", "--to 0x3"] {
        assert_eq!(scratch.json(&format!("solve 3:1619 {ends}")), way);
    }
    assert_eq!(scratch.json("solve all-ones --to 0")["moves"], 9);
    assert_eq!(scratch.json("solve all-zeros --from 1 --to 3")["path"], Value::Null);
    let text = scratch.ok("solve starmaze --from 16 --to 511");
    assert_eq!(text, "There is no way from pattern 16 to pattern 511.\n");
}

#[test]
fn walk_gives_cartans_mean() {
    let scratch = Scratch::new();
    let report = scratch.json("walk --order 5");
    assert!((report["expected_moves"].as_f64().unwrap() - 114.370_370).abs() < 1e-6);
    assert!((report["win_probability"].as_f64().unwrap() - 0.079_008_520_5).abs() < 1e-10);
    let text = scratch.ok("walk --order 5");
    assert!(text.contains("114.370370\n") && text.contains("0.0790085205\n"), "{text}");
}

#[test]
fn a_script_gets_a_line_for_each_word() {
    let script = "5, 2 4  # into the pit\r\nundo hint\nrestart quit 1";
    let ended = Scratch::new().run_with_input("play starmaze:5", script);
    let expected = "\
Goal: open every cell but 5.
start: pattern 16 at corner 26; open: 5
move 1, cell 5: pattern 10 at corner 10; open: 2 4
move 2, cell 2: pattern 13 at corner 8; open: 1 3 4
move 3, cell 4: pattern 0 at corner 0; open: none
The pit! Every cell is closed. Undo or restart.
undone: pattern 13 at corner 8; open: 1 3 4
Hint: cell 1. The goal is 5 moves away.
start: pattern 16 at corner 26; open: 5
Seen: 4 of 32 patterns
";
    assert_eq!((ended.code, ended.stdout.as_str()), (Some(0), expected));
}

#[test]
fn a_random_key_is_new_each_time_and_says_how_to_get_it_again() {
    let scratch = Scratch::new();
    let play = |command: &str| scratch.run_with_input(command, "hint").stdout;
    let first = play("play --random --order 7");
    assert_ne!(first, play("play --random --order 7"));
    let commands: Vec<_> = first.lines().filter_map(|l| l.strip_prefix("  starmaze ")).collect();
    assert_eq!(play(commands[0]), first);
    scratch.write("key.txt", scratch.ok(commands[1]));
    assert!(first.ends_with(&play("play key.txt")) && first.contains("Seen: 1 of "));

    // The first known answer of the key stream has coverage 323.
    let game = played("--random --seed 1", "");
    assert_eq!(fields(&game, ["seed", "patterns_seen", "coverage"]), json!(["1", 1, 323]));
    for mistake in ["play --seed 1", "play --order 5", "play gray --random"] {
        assert_eq!(scratch.run(mistake).code, Some(2), "{mistake}");
    }
}

#[test]
fn chess_takes_squares_or_cells() {
    let by_squares = played("--chess", "e5 d6 c5 d5 c4 d3 undo d3 C3");
    assert_eq!(fields(&by_squares, ["status", "path"]), json!(["goal", [5, 4, 3, 5, 1, 4, 5]]));
    assert_eq!(played("--chess", &by_squares["path"]), by_squares);
}

#[test]
fn other_keys_start_at_their_origin_unless_it_is_a_sink() {
    assert_eq!(fields(&played("even-bars", ""), ["corner", "pattern"]), json!([0, 170]));
    assert_eq!(fields(&played("all-zeros", ""), ["corner", "status"]), json!([1, "playing"]));
    assert_eq!(played("all-zeros", "1")["status"], "pit");
    assert_eq!(played("all-zeros --from 7 --to cells:2", "1 3")["status"], "goal");
}

#[test]
fn a_script_stops_at_its_first_illegal_move() {
    let cases: [(&str, &[u8], &str); 7] = [
        ("", b"5\n5", "line 2, move 2: cell 5 is closed; choose an open one: 1, 3, 7, 9"),
        ("", b"10", "there is no cell 10; choose one from 1 to 9"),
        ("", b"0", "there is no cell 0"),
        ("", b"99999999999", "is no move; write a cell number"),
        ("", b"\xff\x1b\x00", "is no move"),
        ("starmaze:5", b"5 2 4 1", "every cell is closed in the pit"),
        ("--chess", b"a1", "the king cannot go to a1; it has moves to e5 (cell 5)"),
    ];
    for (arguments, script, expected) in cases {
        Scratch::new()
            .run_with_input(&format!("play {arguments}"), script)
            .assert_error(2, expected);
    }
}

#[test]
fn bad_mazes_and_patterns_are_refused() {
    let cases = [
        ("solve --order 8", "use 7 or 9, not 8"),
        ("solve --order 1", "use an odd order from 3 to 10001"),
        ("solve --order 10003", "use an odd order from 3 to 10001"),
        ("solve --order -3", "'-3' is no order"),
        ("solve --order 21 --to 0", "use an order up to 19"),
        ("solve all-ones", "name one with --to"),
        ("solve starmaze:7 --to 1", "no corner of this key shows pattern 1; use one that occurs"),
        ("solve starmaze --from 512", "use a number from 0 to 511"),
        ("solve starmaze --from corner:512", "has no corner 512"),
        ("solve starmaze --to 0101", "write it as 21, 0b10101"),
        ("solve starmaze --to cells:0", "is no pattern or corner"),
        ("solve starmaze --to cells:33", "is no pattern or corner"),
        ("walk --order 4", "use 3 or 5, not 4"),
        ("walk --order 21", "use an odd order from 3 to 19"),
        ("play starmaze:6", "use an odd order from 3 to 19"),
        ("play cross-and-corners --from 0", "no corner of this key shows pattern 0"),
        ("play starmaze --chess", "holds only starmaze:5"),
        ("play -", "put the key in a file"),
    ];
    let scratch = Scratch::new();
    for (arguments, expected) in cases {
        scratch.refused(arguments, expected);
    }
}

#[cfg(unix)]
mod on_a_terminal {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::process::Child;

    use rustix::fs::{Mode, OFlags};
    use rustix::process::{Pid, Signal, kill_process};
    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

    use crate::support::Scratch;

    /// Starts a game on a pseudo-terminal, ends it by `end`, and checks what it leaves behind.
    fn assert_restored(code: i32, end: impl FnOnce(&mut File, &Child)) {
        let mut user = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        pty::grantpt(&user).and_then(|()| pty::unlockpt(&user)).unwrap();
        let name = pty::ptsname(&user, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let tty = rustix::fs::open(name, flags, Mode::empty()).unwrap();
        tcsetwinsize(&tty, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let echoes = || tcgetattr(&tty).unwrap().local_modes.contains(LocalModes::ECHO);

        let scratch = Scratch::new();
        let mut command = scratch.command("play");
        command.env("TERM", "xterm").stdin(tty.try_clone().unwrap());
        let mut child = command.stdout(tty.try_clone().unwrap()).spawn().unwrap();
        // Read on a thread, so that a game that never says the right thing fails and does not hang.
        let (sender, shown) = std::sync::mpsc::channel();
        let bytes = std::io::BufReader::new(user.try_clone().unwrap()).bytes();
        std::thread::spawn(move || bytes.map_while(Result::ok).try_for_each(|b| sender.send(b)));
        let wait_for = |text: &str| {
            let mut seen = Vec::new();
            while !seen.ends_with(text.as_bytes()) {
                seen.push(shown.recv_timeout(std::time::Duration::from_secs(30)).expect(text));
            }
        };

        wait_for("Moves:");
        assert!(!echoes());
        end(&mut user, &child);
        let (mouse_off, main_screen, cursor_on) = ("\x1b[?1000l", "\x1b[?1049l", "\x1b[?25h");
        [mouse_off, main_screen, cursor_on].into_iter().for_each(wait_for);
        assert_eq!(child.wait().unwrap().code(), Some(code));
        assert!(echoes());
    }

    #[test]
    fn the_terminal_is_restored_however_the_game_ends() {
        assert_restored(0, |user, _| user.write_all(b"5q").unwrap());
        assert_restored(130, |user, _| user.write_all(b"\x03").unwrap());
        for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
            assert_restored(130, |_, child| kill_process(Pid::from_child(child), signal).unwrap());
        }
    }
}
