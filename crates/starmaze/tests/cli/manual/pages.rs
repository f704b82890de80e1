//! Finds the manual's pages, and the commands in them.
//!
//! `src/usage_tests.rs` includes this file too, because only it can reach the argument parser.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

pub(crate) struct Page {
    /// The page's path from the root of the repository.
    pub(crate) name: String,
    /// The lines of its `sh` and `console` blocks.
    pub(crate) examples: Vec<Example>,
    /// The commands that its sentences and tables name in backticks.
    pub(crate) mentions: Vec<String>,
}

/// One line for a shell.
pub(crate) struct Example {
    pub(crate) line: String,
    /// What follows it in a `console` block.
    pub(crate) output: Option<String>,
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files directly in a folder of the repository, by their paths from its root.
pub(crate) fn files_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(repository().join(folder)).into_iter().flatten();
    let name = |entry: fs::DirEntry| Path::new(folder).join(entry.file_name());
    let mut names: Vec<_> =
        entries.map(|entry| name(entry.unwrap()).display().to_string()).collect();
    names.sort();
    names
}

/// Every Markdown file at the root, in `docs/` and in `results/`.
pub(crate) fn pages() -> Vec<Page> {
    let files = ["", "docs", "results"].into_iter().flat_map(files_in);
    let read =
        |name: String| Page::new(&name, &fs::read_to_string(repository().join(&name)).unwrap());
    let pages: Vec<_> = files.filter(|name| name.ends_with(".md")).map(read).collect();
    assert!(pages.iter().any(|page| page.name == "README.md" && !page.examples.is_empty()));
    pages
}

impl Page {
    pub(crate) fn new(name: &str, markdown: &str) -> Self {
        let mut page = Self { name: name.into(), examples: Vec::new(), mentions: Vec::new() };
        let (mut language, mut text) = (String::new(), String::new());
        for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Code(code) if code.starts_with("starmaze ") => {
                    page.mentions.push(code.to_string())
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    language = match kind {
                        CodeBlockKind::Fenced(language) => language.to_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::Text(more) => text += &more,
                Event::End(TagEnd::CodeBlock) => {
                    page.add_block(&language, &text.replace("\\\n", " "))
                }
                _ => {}
            }
        }
        page
    }

    fn add_block(&mut self, language: &str, text: &str) {
        match language {
            "sh" => {
                let lines = text.lines().filter(|line| !stages(line).is_empty());
                self.examples.extend(lines.map(|line| Example { line: line.into(), output: None }));
            }
            "console" => {
                assert!(text.starts_with("$ "), "{}: a console block starts with '$ '", self.name);
                for part in text["$ ".len()..].split("\n$ ") {
                    let (line, output) = part.split_once('\n').unwrap_or((part, ""));
                    self.examples.push(Example { line: line.into(), output: Some(output.into()) });
                }
            }
            _ => {
                let is_command =
                    |line: &str| line.trim_start_matches(['$', ' ']).starts_with("starmaze ");
                assert!(
                    !text.lines().any(is_command),
                    "{}: mark as sh or console:\n{text}",
                    self.name
                );
            }
        }
    }
}

/// The words of each program that a line starts, without comments, redirections and variables.
pub(crate) fn stages(line: &str) -> Vec<Vec<String>> {
    let words = shlex::split(line).unwrap_or_else(|| panic!("the quotes do not match in: {line}"));
    let program = |stage: &[String]| -> Vec<String> {
        let words = stage.iter().skip_while(|word| word.contains('='));
        words
            .take_while(|word| !word.starts_with(['<', '>']) && !word.starts_with("2>"))
            .cloned()
            .collect()
    };
    let stages = words.split(|word| ["|", "&&", "||", ";"].contains(&word.as_str()));
    stages.map(program).filter(|words| !words.is_empty()).collect()
}
