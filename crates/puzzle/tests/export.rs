//! The text of each format.

use std::io::ErrorKind;

use starmaze_puzzle::{ExportError, Format, parse_key};

fn written(format: &str, key: &str) -> String {
    let mut text = Vec::new();
    format.parse::<Format>().unwrap().write(&parse_key(key).unwrap(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn cube_1619_in_the_plain_formats() {
    assert_eq!(written("digits", "3:1619"), "011001010011\n");
    assert_eq!(written("hex", "3:1619"), "3:0x653\n");
    assert_eq!(written("decimal", "3:0x653"), "3:1619\n");
    assert_eq!(written("patterns", "3:1619"), "0\n3\n7\n4\n5\n6\n2\n1\n");
    assert_eq!(
        written("edges", "3:1619"),
        "1 0\n2 3\n4 5\n7 6\n2 0\n1 3\n6 4\n5 7\n4 0\n5 1\n2 6\n3 7\n"
    );
}

/// nauty's `showg -e` reads these as the keys' edges, and `copyg -z` writes them out unchanged.
#[test]
fn digraph6_is_what_nauty_writes() {
    assert_eq!(written("digraph6", "1"), "&AO\n");
    assert_eq!(written("digraph6", "3:1619"), "&G?HAQ?WP@A?G\n");
    // Order 6 is the first with the long header.
    assert_eq!(written("digraph6", "repeat:6:01101"), include_str!("data/repeat-6-01101.d6"));
}

/// Graphviz's `gvpr` reads this as the key's edges.
#[test]
fn dot_labels_corners_and_cells() {
    let expected = r#"digraph key {
  0 [label="corner 0\npattern 0"];
  1 [label="corner 1\npattern 1"];
  2 [label="corner 2\npattern 3"];
  3 [label="corner 3\npattern 2"];
  1 -> 0 [label=1];
  2 -> 3 [label=1];
  2 -> 0 [label=2];
  3 -> 1 [label=2];
}
"#;
    assert_eq!(written("dot", "0100"), expected);
}

#[test]
fn too_large_a_key_is_refused_before_any_output() {
    let key = parse_key("17:0").unwrap();
    for format in [Format::Decimal, Format::Dot, Format::Digraph6] {
        let mut text = Vec::new();
        assert!(matches!(format.write(&key, &mut text), Err(ExportError::TooLarge { .. })));
        assert_eq!(text, b"");
    }
}

#[test]
fn a_failed_write_is_reported() {
    for format in Format::ALL {
        let result = format.write(&parse_key("3:1619").unwrap(), &mut [0; 2][..]);
        assert!(matches!(result, Err(ExportError::Io(e)) if e.kind() == ErrorKind::WriteZero));
    }
}

#[test]
fn an_unknown_format_lists_the_known_ones() {
    assert_eq!(
        "png".parse::<Format>().unwrap_err().to_string(),
        "there is no format called 'png'; use one of digits, hex, decimal, patterns, edges, dot, digraph6"
    );
}
