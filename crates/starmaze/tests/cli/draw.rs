//! `draw`: its files and its refusals. The figures crate tests what the pictures show.

use std::fs;

use crate::support::Scratch;

const MAPS: [&str; 4] = ["chart", "floorplan", "colour-maze", "chess"];

fn svg(scratch: &Scratch, arguments: &str) -> String {
    assert_eq!(scratch.ok(&format!("draw {arguments} --out out.svg")), "out.svg\n");
    scratch.read("out.svg")
}

#[test]
fn each_kind_draws_the_starmaze_unless_given_a_key() {
    let scratch = Scratch::new();
    let pictures = [("grid", "starmaze"), ("circles", "starmaze"), ("cube", "starmaze:3")];
    for (kind, key) in pictures.into_iter().chain(MAPS.map(|map| (map, "rules:27,7,30,13,26"))) {
        let drawn = svg(&scratch, kind);
        assert!(drawn.starts_with("<svg"), "{kind}");
        assert_eq!(drawn, svg(&scratch, &format!("{kind} {key}")), "{kind}");
    }
    assert!(svg(&scratch, "circles gray").contains("Order 9, coverage 128, cycles 64"));
}

#[test]
fn the_solution_is_shown_only_when_asked_for() {
    let scratch = Scratch::new();
    for kind in MAPS.into_iter().chain(["cube"]) {
        assert!(!svg(&scratch, kind).contains("solution"), "{kind}");
        assert!(svg(&scratch, &format!("{kind} --solution")).contains("solution"), "{kind}");
    }
}

#[test]
fn the_extension_chooses_the_format() {
    let scratch = Scratch::new();
    scratch.ok("draw grid 0110 --out key.PNG");
    assert!(fs::read(scratch.path("key.PNG")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn file_names_and_titles_stay_text() {
    let scratch = Scratch::new();
    scratch.write("R&D.txt", "3:1619");
    assert!(svg(&scratch, "cube R&D.txt").contains("R&amp;D.txt"));
    let titled = svg(&scratch, "chess --title '<script>'");
    assert!(titled.contains("&lt;script&gt;") && !titled.contains("<script>"));
}

#[test]
fn a_key_too_long_for_a_title_is_called_by_its_name() {
    let scratch = Scratch::new();
    let by_digits = svg(&scratch, &format!("grid {}", scratch.ok("key gray")));
    assert_eq!(by_digits, svg(&scratch, "grid gray"));
}

#[test]
fn a_refusal_names_the_fix_and_leaves_files_alone() {
    let scratch = Scratch::new();
    scratch.write("old.svg", "an earlier figure");
    fs::create_dir(scratch.path("folder.svg")).unwrap();
    for (arguments, expected) in [
        ("cube starmaze --out old.svg", "has order 9, but this drawing needs order 3"),
        ("grid starmaze:17 --out old.svg", "goes up to order 16"),
        ("circles starmaze:15 --out old.svg", "goes up to order 14"),
        ("chess starmaze --out old.svg", "only starmaze:5 has maps"),
        ("chart neutral:5:0 --out old.svg", "only starmaze:5 has maps"),
        ("grid --solution --out old.svg", "use --solution with cube, chart"),
        ("cube 3:0 --solution --out old.svg", "draw starmaze:3"),
        ("grid 011 --out old.svg", "found 3 digits"),
        ("pie --out old.svg", "use one of grid, circles, cube"),
        ("grid --out key.eps", "end it in .svg, .png or .pdf"),
        ("grid --out absent/key.svg", "its folder does not exist"),
        ("grid --out folder.svg", "it is a folder"),
    ] {
        scratch.refused(&format!("draw {arguments}"), expected);
    }
    assert_eq!(scratch.names("."), ["folder.svg", "old.svg"]);
    assert_eq!(scratch.read("old.svg"), "an earlier figure");
}

#[test]
fn letters_that_the_font_lacks_are_noted() {
    let scratch = Scratch::new();
    for kind in ["cube", "chess"] {
        let ended = scratch.run(&format!("draw {kind} --title 'a 星星' --out out.svg"));
        assert!(ended.code == Some(0) && ended.stderr.contains("lacks '星', so"), "{ended:?}");
    }
    assert_eq!(scratch.run("draw cube --title 'Señor ж 2⁷' --out out.svg").stderr, "");
}
