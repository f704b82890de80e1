//! Each file in `docs/pictures/` is what the manual's command for it draws.

use std::fs;
use std::path::Path;

use super::pages::{files_in, pages, repository, stages};
use crate::support::Scratch;

/// The pictures that `plot` draws, each with the command for its study. Every other picture must
/// be the `--out` of a `starmaze draw` in the manual.
const PLOTS: [(&str, &str); 1] = [("coverage.svg", "starmaze sample --seed 1")];

#[test]
fn the_pictures_are_what_their_commands_draw() {
    let mut commands = Vec::new();
    for page in pages() {
        let lines = page.examples.into_iter().map(|example| example.line).chain(page.mentions);
        commands.extend(lines.flat_map(|line| stages(&line)));
    }
    let pictures = files_in("docs/pictures");
    assert!(!pictures.is_empty());
    for picture in pictures {
        let name = Path::new(&picture).file_name().unwrap().to_str().unwrap();
        let scratch = Scratch::new();
        let run = |words: &[String], more: &str| {
            scratch.ok(&(shlex::try_join(words[1..].iter().map(String::as_str)).unwrap() + more))
        };
        let drawn = if let Some((_, sample)) = PLOTS.iter().find(|(plot, _)| *plot == name) {
            let command = commands.iter().find(|words| words.join(" ") == *sample);
            run(command.unwrap_or_else(|| panic!("no page has `{sample}`")), " --out study");
            scratch.ok("plot study");
            format!("study/figures/{name}")
        } else {
            let draws_it = |words: &&Vec<String>| {
                words.starts_with(&["starmaze".into(), "draw".into()])
                    && words.windows(2).any(|pair| pair == ["--out", name])
            };
            run(
                commands.iter().find(draws_it).unwrap_or_else(|| panic!("no page draws {name}")),
                "",
            );
            name.into()
        };
        let [ours, kept] = [scratch.path(&drawn), repository().join(&picture)].map(fs::read);
        assert!(ours.unwrap() == kept.unwrap(), "{picture} is out of date; draw it again");
    }
}
