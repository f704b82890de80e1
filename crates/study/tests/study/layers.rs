//! The crate's parts import each other one way only.

use std::fs;
use std::path::Path;

/// Any part may use these.
const BASE: [&str; 5] = ["error", "provenance", "refusal", "threads", "watcher"];

/// Each part, the other parts that it may use, and whether it may touch files.
const PARTS: [(&str, &[&str], bool); 5] = [
    ("sampler", &[], false),
    ("tails", &[], false),
    ("store", &[], true),
    ("formats", &["sampler", "tails", "store"], true),
    ("folders", &["sampler", "tails", "store", "formats"], true),
];

/// The lines of code in a folder, each with its file's name.
fn code(folder: &Path) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            lines.extend(code(&path));
        } else {
            let text = fs::read_to_string(&path).unwrap();
            let of_code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            lines.extend(of_code.map(|line| (path.display().to_string(), line.to_owned())));
        }
    }
    lines
}

#[test]
fn each_part_uses_only_those_below_it() {
    for (part, below, has_files) in PARTS {
        let mut imports = 0;
        for (file, line) in code(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(part)) {
            for path in line.split("crate::").skip(1) {
                let module = path.split(':').next().unwrap();
                let is_allowed =
                    module == part || BASE.contains(&module) || below.contains(&module);
                assert!(is_allowed, "{file} may not use {module}");
                imports += 1;
            }
            let touches_files = line.contains("std::fs") || line.contains("std::path");
            assert!(has_files || !touches_files, "{file} may not touch files");
        }
        assert!(imports > 0, "{part}");
    }
}
