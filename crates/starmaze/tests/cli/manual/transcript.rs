//! Compares the output that a page shows with the output of a command.

/// A line `...` stands for any lines, and `[..]` for any text within a line.
pub(super) fn matches(shown: &str, printed: &str) -> bool {
    let [shown, printed] = [shown, printed].map(|text| text.trim_end().lines().collect::<Vec<_>>());
    lines_match(&shown, &printed)
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|at| lines_match(rest, &printed[at..])),
        ([line, rest @ ..], [first, later @ ..]) => {
            line_matches(line, first) && lines_match(rest, later)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

fn line_matches(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once("[..]") else { return shown == printed };
    printed.strip_prefix(start).is_some_and(|tail| {
        (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|tail| line_matches(rest, tail))
    })
}

#[test]
fn only_the_wildcards_give_way() {
    let printed = "seed 7\n0.25 s\nmean 325.5\n";
    for shown in [printed, "...\nmean 325.5", "seed 7\n[..] s\n...", "[..]7\n...\nm[..] 3[..]"] {
        assert!(matches(shown, printed), "{shown}");
    }
    for shown in ["", "seed 7", "seed 7\n[..]", "...\nmean 325", "...\n[..] ms\n...", "...\nseed 7"]
    {
        assert!(!matches(shown, printed), "{shown}");
    }
}
