//! Reading nauty's digraph6.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use starmaze_core::{Key, Order};
use starmaze_puzzle::{Format, KeyReader, parse_key, read_key, resolve_key};

const CUBE: &str = "&G?HAQ?WP@A?G";

fn key(text: &str) -> Key {
    parse_key(text).unwrap()
}

fn graph(key: &Key) -> String {
    let mut text = Vec::new();
    Format::Digraph6.write(key, &mut text).unwrap();
    String::from_utf8(text).unwrap().trim_end().into()
}

fn keys(file: &str) -> Result<Vec<Key>, String> {
    let rows = KeyReader::new(file.as_bytes());
    rows.map(|row| row.map(|row| row.key).map_err(|error| error.to_string())).collect()
}

#[test]
fn what_nauty_writes_is_read() {
    assert_eq!([key("&AO"), key("&AG"), key(CUBE)], [key("1"), key("0"), key("3:1619")]);
    assert_eq!(key(include_str!("data/repeat-6-01101.d6")), key("repeat:6:01101"));
    assert_eq!(key(&format!(">>digraph6<<{CUBE}\n")), key("3:1619"));
}

/// Some of its characters are brackets and quotes in the other notations.
#[test]
fn every_small_key_and_some_large_ones_come_back_from_a_list_and_a_table() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut all: Vec<_> = (0..16).map(|number| key(&format!("2:{number}"))).collect();
    all.extend((0..4096).map(|number| key(&format!("3:{number}"))));
    let larger = Order::all().skip(3).take(7);
    all.extend(larger.map(|order| Key::from_fn(order, |_| random.next_u32() & 1 == 1)));
    let graphs: Vec<_> = all.iter().map(graph).collect();
    assert_eq!(keys(&graphs.join("\n")).unwrap(), all);
    let rows: String = graphs.iter().map(|graph| format!("{graph}|a\n")).collect();
    assert_eq!(keys(&format!("key|name\n{rows}")).unwrap(), all);
}

#[test]
fn files_may_have_headers_titles_and_other_notations() {
    for file in [
        ">>digraph6<<CUBE\n&AO\n",
        "\u{feff}>>digraph6<<\r\nCUBE\r\n\r\n&AO",
        ">>digraph6<<CUBE\n>>digraph6<<&AO\n",
        "Graphs\n# from nauty\n  CUBE # a cube\n\"&AO\",,\n",
        "name;key\ncube;CUBE\nedge;1\n",
    ] {
        assert_eq!(keys(&file.replace("CUBE", CUBE)).unwrap(), [key("3:1619"), key("1")], "{file}");
    }
    assert!(keys("A_\n&AO\n").unwrap_err().starts_with("line 1: this is graph6"));
    assert!(keys("&AO\n&AW\n").unwrap_err().starts_with("line 2: the graph has arcs both ways"));
    assert!(keys("&AO,edge\n").unwrap_err().contains("no column is headed 'key'"));
}

#[test]
fn one_graph_may_be_wrapped_but_two_are_not_one() {
    let starmaze = graph(&key("starmaze"));
    let mut lines: Vec<_> = starmaze.as_bytes().chunks(76).collect();
    let file = [b"The starmaze\n", &lines.join(&b'\n')[..]].concat();
    assert_eq!(read_key(&file[..]).unwrap().key, key("starmaze"));
    let refusal = |file: &[u8]| read_key(file).unwrap_err().to_string();
    assert!(refusal(&[&file[..], b"\n&AO"].concat()).starts_with("line 577: the file goes on"));
    assert!(refusal(b"&AO\n&AO\n").starts_with("line 2: the file goes on"));
    assert!(refusal(b"&AW\n&AO\n").starts_with("line 1: the graph has arcs both ways"));
    lines.remove(7);
    assert!(refusal(&lines.join(&b'\n')).starts_with("lines 1 to 574: the digraph6 is cut short"));
}

#[test]
fn a_graph_that_is_no_key_is_told_why() {
    let cell = &graph(&key("starmaze"))[..32_767];
    for (text, cause) in [
        ("&DI?AO?", "number of vertices is 5, so it is no cube"),
        ("&@?", "number of vertices is 1,"),
        ("&?", "number of vertices is 0,"),
        ("&~~~~~~~~", "number of vertices is 68719476735,"),
        ("&~~_?????", "has 34359738368 vertices, and digraph6 is read up to 16384"),
        ("&~G??", "has 32768 vertices"),
        ("&~C??", "16384 vertices need a matrix of 44739243 characters, and it has 0"),
        ("&", "cut short before its number of vertices"),
        ("&~?", "cut short before its number of vertices"),
        ("&G?HAQ?WP@A?", "cut short: 8 vertices need a matrix of 11 characters, and it has 10"),
        ("&AO?", "too long"),
        ("&AP", "past the end of its matrix"),
        ("&AS", "a loop at vertex 1"),
        ("&C\\??", "an arc from vertex 0 to 3, which are not neighbours"),
        ("&AW", "arcs both ways between vertices 0 and 1"),
        ("&A?", "no arc between vertices 0 and 1"),
        ("&amp;AO", "column 5: unexpected character ';'"),
        (">>digraph6<<&Aé", "column 15: unexpected character 'é'"),
        (">>digraph6<<0110", "a graph starts with &"),
        (cell, "where a spreadsheet cuts a cell"),
        ("Gr`HOk", "this is graph6, whose edges have no direction"),
        ("Cr", "this is graph6"),
        (">>graph6<<Cr", "this is graph6"),
        (":Fa@x^", "this is sparse6"),
        (">>sparse6<<:Fa@x^", "this is sparse6"),
        ("Graphs", "'Graphs' is not a key"),
    ] {
        let message = resolve_key(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:.20}: {message}");
    }
}
