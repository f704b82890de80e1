//! Keys in files as people save them.

use std::fs::File;
use std::io::{self, Read};

use starmaze_core::Key;
use starmaze_puzzle::{KeyError, KeyReader, Note, parse_key, read_key, resolve_key};

const CUBE: &str = "3:1619";

fn key(text: &str) -> Key {
    parse_key(text).unwrap()
}

fn path(file: &str) -> String {
    format!("{}/tests/data/key-files/{file}", env!("CARGO_MANIFEST_DIR"))
}

fn rows(reader: impl Read) -> Result<Vec<(u64, String, Key)>, KeyError> {
    KeyReader::new(reader).map(|row| row.map(|row| (row.line, row.name, row.key))).collect()
}

fn row(line: u64, name: &str, text: &str) -> (u64, String, Key) {
    (line, name.into(), key(text))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, KeyError>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "expected {cause:?} in {message:?}");
}

#[track_caller]
fn assert_notes(notes: &[Note], starts: &[&str]) {
    let matches = |(note, start): (&Note, &&str)| note.to_string().starts_with(start);
    assert!(notes.len() == starts.len() && notes.iter().zip(starts).all(matches), "{notes:?}");
}

/// The orders of a file's keys, and its notes.
fn orders_and_notes(file: &str) -> (Vec<u32>, Vec<Note>) {
    let mut reader = KeyReader::new(file.as_bytes());
    let orders = reader.by_ref().map(|row| row.expect(file).key.order().get()).collect();
    (orders, reader.take_notes())
}

fn folded(text: &str, width: usize) -> Vec<&str> {
    text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap()).collect()
}

/// Splits every line end and every character between reads.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect())
}

#[test]
fn saved_files_of_one_key() {
    for file in ["as-printed.txt", "notepad.txt", "powershell.txt", "pasted-from-web.txt"] {
        assert_eq!(resolve_key(&path(file)).unwrap().key, key("starmaze"), "{file}");
    }
    for file in ["titled.txt", "python-list.txt", "formula-name.csv"] {
        assert_eq!(resolve_key(&path(file)).unwrap().key, key(CUBE), "{file}");
    }
    assert_refused(resolve_key(&path("one-short.txt")), "2303 digits; order 9 needs 2304");
    assert_refused(
        resolve_key(&path("letter-o.txt")),
        "line 1, column 6: unexpected character 'O'",
    );
    assert_refused(resolve_key(&path("lines.txt")), "line 3: the file goes on after its key");
    assert_refused(resolve_key("absent.txt"), "absent.txt: cannot read it");
}

#[test]
fn saved_files_of_many_keys() {
    let read = |file| rows(File::open(path(file)).unwrap());
    assert_eq!(
        read("lines.txt").unwrap(),
        [row(1, "starmaze", "starmaze"), row(3, "gray", "gray")]
    );
    assert_eq!(
        read("excel-de.csv").unwrap(),
        [row(4, "Sternlabyrinth für 9", "starmaze"), row(6, "Grau", "gray")]
    );
    assert_eq!(read("formula-name.csv").unwrap(), [row(2, "=1+1", CUBE)]);
    assert_refused(read("lost-zero.csv"), "line 2: found 11 digits");
    assert_refused(read("lost-zero.csv"), "a spreadsheet may have dropped a leading zero");
    assert_refused(read("scientific.csv"), "line 2: '1.1001E+10' was turned into a number");
}

#[test]
fn encodings_line_ends_and_delimiters_change_nothing() {
    for delimiter in [",", ";", "\t", "|"] {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = "Keys\n KEY , Name\n3:1619,café €\n,\n0110,\"a \"\"b\"\"\""
                .replace(',', delimiter)
                .replace('\n', line_end);
            let marked = format!("\u{feff}{text}");
            let mut files = vec![encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()];
            files.extend([&text, &marked].map(|text| text.as_bytes().into()));
            files.extend(utf16(&marked));
            let expected = [row(3, "café €", CUBE), row(5, "a \"b\"", "2:6")];
            for file in files {
                assert_eq!(rows(&file[..]).unwrap(), expected, "{file:?}");
                assert_eq!(rows(Trickle(&file)).unwrap(), expected, "{file:?}");
            }
        }
    }
}

#[test]
fn utf16_needs_its_mark_and_a_nul_is_damage() {
    for file in utf16("name,key\r\n\r\na,3:1619\r\nb,0110\r\n") {
        assert_refused(rows(&file[..]), "no byte-order mark");
        assert_refused(read_key(Trickle(&file)), "no byte-order mark");
    }
    assert_refused(rows("key\n3:16\0\0\0\0\n".as_bytes()), "line 2: found a NUL byte");
}

#[test]
fn a_code_page_may_show_only_far_down() {
    let file = [b"name,key\n", &b"a,3:1619\n".repeat(10_000)[..], b"W\xfcrfel,3:1619\n"].concat();
    assert_eq!(rows(&file[..]).unwrap().pop(), Some(row(10_002, "Würfel", CUBE)));
}

#[test]
fn names_survive_other_code_pages() {
    for (encoding, name) in [
        (encoding_rs::WINDOWS_1251, "Звёздный лабиринт"),
        (encoding_rs::WINDOWS_1253, "Ο λαβύρινθος"),
        (encoding_rs::SHIFT_JIS, "星の迷路ポ"),
        (encoding_rs::WINDOWS_1252, "Señor\u{a0}\u{a0}\u{a0}Ação"),
    ] {
        let file = format!("name|key\n{name}|3:1619\n");
        assert_eq!(rows(&encoding.encode(&file).0[..]).unwrap(), [row(2, name, CUBE)]);
    }
}

#[test]
fn tables_keep_every_row() {
    for (file, expected) in [
        ("name,key\n# a note, at length\n#1,3:1619\n", vec![row(3, "#1", CUBE)]),
        ("name,key\n\"a,\nb\",\"rules:3,7,5\"\nc,1", vec![row(2, "a,\nb", CUBE), row(4, "c", "1")]),
        (
            "key\nrules:3,7,5\n\u{feff}key\n1",
            vec![row(2, "starmaze:3", CUBE), row(4, "line 4", "1")],
        ),
        ("Starmaze\nsep=;\nname;key\nkey;3:1619;;\n", vec![row(4, "key", CUBE)]),
        ("| name | key |\n|---|---|\n| a | `3:1619` |\n", vec![row(3, "a", CUBE)]),
        ("# name,key\na,\"=\"\"011001010011\"\"\"\n", vec![row(2, "a", CUBE)]),
        ("```csv\nkey\n3:1619\n```\n", vec![row(3, "starmaze:3", CUBE)]),
        ("2010-01-01 10:00\nname,key\na,3:1619\n", vec![row(3, "a", CUBE)]),
        ("name, key\n \"a, b\" , \"rules:3,7,5\" \n", vec![row(2, "a, b", CUBE)]),
        ("name,key\n", vec![]),
    ] {
        assert_eq!(rows(file.as_bytes()).unwrap(), expected, "{file}");
    }
}

#[test]
fn titles_above_a_list_are_reported() {
    let mut reader = KeyReader::new("My keys\n=======\n\n# note\n3:1619 # cube\nGray\n".as_bytes());
    let names: Vec<String> = reader.by_ref().map(|row| row.unwrap().name).collect();
    assert_eq!(names, ["starmaze:3", "gray"]);
    assert_notes(&reader.take_notes(), &["line 1 was taken for a title"]);
}

#[test]
fn a_bad_row_is_never_passed_over() {
    for (file, cause) in [
        ("", "no key here"),
        ("Starmaz\ngray\n", "line 1: there is no key called"),
        ("banana\ngray\n", "line 1: 'banana' is not a key"),
        ("O110 0101 0011\ngray\n", "line 1, column 1: unexpected character 'O'"),
        ("gray\nMore keys\ngray\n", "line 2: 'More keys' is not a key"),
        ("Cargo.toml\n", "line 1: 'Cargo.toml' is not a key"),
        ("Cube one,3:1619\ngray\n", "line 1: no column is headed 'key'"),
        ("key,3:1619\ngray,gray\n", "line 1: no column is headed 'key'"),
        ("name,digits\na,3:1619\n", "line 1: no column is headed 'key'"),
        ("order,index\n3,16\n", "line 1: no column is headed 'key'"),
        ("key,name\n#VALUE!,a\n", "line 2: '#VALUE!' is not a key"),
        ("gray\n#N/A\n", "line 2: '#N/A' is not a key"),
        ("key,Key\n1,1\n", "line 1: two columns are headed 'key'"),
        ("name,key,\"my\nscore\"\na,1,2\n", "line 1: a quoted heading is not closed"),
        ("name,key\na,\n", "line 2: the row has nothing in its key column"),
        ("name,key\n#2,banana\n", "line 2: 'banana' is not a key"),
        ("name,key\nä,0110 O101 0011\n", "line 2, column 8"),
        ("name,key\na,rules:1,2\n", "line 2: the row has 3 cells but the header has 2"),
        ("name,key\n\"a,3:1\nb,3:2\n", "line 2: a quoted cell is not closed"),
        ("name,key\n\"a,3:1\n\"b\",3:2\n", "line 2: a quoted cell is not closed"),
        ("name,key\n\"# a\nb,3:2\n", "line 2: a quoted cell is not closed"),
        ("key\n100110011001\n1001\n", "line 3: this short key is among longer ones"),
        ("PK\u{3}\u{4}\u{14}\0", "save the keys as CSV"),
    ] {
        assert_refused(rows(file.as_bytes()), cause);
    }
}

#[test]
fn the_first_error_ends_the_stream() {
    let lines: Vec<_> = KeyReader::new("1\n2\n1\n".as_bytes())
        .map(|row| row.map(|row| row.line).map_err(|error| error.line()))
        .collect();
    assert_eq!(lines, [Ok(1), Err(Some(2))]);
}

#[test]
fn one_key_may_be_wrapped_and_titled() {
    for file in [
        "0110 # x\n0101 # y\n0011 # z\n",
        "Key:\n0110\n0101\n0011",
        "Starmaze\nOrder 3\n\n3:1619\n",
        "[\n [0,1,1,0],\n [0,1,0,1],\n [0,0,1,1]\n]\n",
    ] {
        assert_eq!(read_key(file.as_bytes()).unwrap().key, key(CUBE), "{file}");
    }
    let hex = key("starmaze").to_string();
    let wrapped = hex.as_bytes().chunks(72).collect::<Vec<_>>().join(&b'\n');
    assert_eq!(read_key(&wrapped[..]).unwrap().key, key("starmaze"));
}

#[test]
fn titles_above_one_key_are_reported() {
    let found = read_key("Starmaze\n# note\nOrder 3\n\n3:1619\n".as_bytes()).unwrap();
    assert_notes(&found.notes, &["line 1 was taken for a title", "line 3 was taken for a title"]);
}

#[test]
fn many_keys_are_not_taken_for_one() {
    let sixteen_cubes = "011001010011\n".repeat(16);
    for file in [&sixteen_cubes, "starmaze\ngray\n", "9:0x0\n0110\n", "0110\n3:1619\n"] {
        assert_refused(read_key(file.as_bytes()), "line 2: the file goes on after its key");
    }
}

#[test]
fn endless_input_is_refused() {
    assert_refused(rows(io::repeat(b'1')), "line 1: the line is over 48 MiB");
    assert_refused(read_key(io::repeat(b'1')), "line 1: the line is over 48 MiB");
}

#[test]
fn hex_that_lost_or_gained_numerals_is_refused() {
    let hex = key("starmaze").to_string();
    let cut = "found 566 hex numerals; order 9 needs 576; copy the whole key, or if none is lost, pad with zeros";
    assert_refused(rows(&hex.as_bytes()[..570]), cut);
    assert_refused(parse_key(&format!("{hex}42")), "found 578 hex numerals");
    assert_refused(read_key(format!("{hex}\n42\n").as_bytes()), "line 2: the file goes on");
    for width in [24, 72] {
        let mut lines = folded(&hex, width);
        assert_eq!(read_key(lines.join("\n").as_bytes()).unwrap().key, key("starmaze"));
        assert_refused(read_key((lines.join("\n") + "\n42").as_bytes()), "the file goes on");
        lines.remove(2);
        assert_refused(
            read_key(lines.join("\n").as_bytes()),
            &format!("found {} hex", 576 - width),
        );
    }
    assert_eq!(key("9:0xffffffffffffffff"), key(&format!("9:{}", u64::MAX)));
    assert_refused(parse_key("9:0x1ffffffffffffffff"), "found 17 hex numerals");
    assert_eq!([key("3:0x53"), key("9:0x5")], [key("3:83"), key("9:5")]);
}

#[test]
fn lines_that_could_stand_alone_are_not_joined_in_silence() {
    let lines = |width: usize, count| format!("{}\n", "0110".repeat(width / 4)).repeat(count);
    assert_refused(read_key(lines(1024, 5).as_bytes()), "line 2: the file goes on");
    let bracketed = format!("[\n{}]", lines(1024, 5));
    assert_refused(read_key(bracketed.as_bytes()), "line 3: the file goes on");
    for (width, count) in [(32, 6), (80, 64), (4, 3)] {
        let found = read_key(lines(width, count).as_bytes()).unwrap();
        assert_notes(&found.notes, &[&format!("{count} lines were joined")]);
    }
    assert_notes(&read_key(lines(64, 3).as_bytes()).unwrap().notes, &[]);
    let decimal = format!("9:{}\n42\n", "7".repeat(40));
    assert_notes(&read_key(decimal.as_bytes()).unwrap().notes, &["2 lines were joined"]);
}

#[test]
fn a_comment_with_the_cells_of_a_row_is_reported() {
    let (orders, notes) = orders_and_notes("name,key\n# plain\nx,3:1619\n#8,\n");
    assert_eq!(orders, [3]);
    assert_notes(&notes, &["line 4 has a row's cells"]);
    let notes = orders_and_notes("key,name\n#3:1,a\n#3:2,b\n3:3,c\n").1;
    assert_notes(&notes, &["2 lines, from line 2 to line 3"]);
    assert_refused(rows("name,key\n# 9,Stramaze\n".as_bytes()), "line 2: there is no key called");
}

#[test]
fn keys_above_a_header_are_refused() {
    for above in ["a,3:1619\nb,3:1638", "a,Gray\n", "3:1619,a\n", "a;gray\n"] {
        let file = format!("{above}\nname,key\nz,3:1\n");
        assert_refused(rows(file.as_bytes()), "line 1: this key is above the header on line 3");
        assert_refused(read_key(file.as_bytes()), "line 1: this key is above the header");
    }
    assert_refused(rows("3:1\nname,key\n".as_bytes()), "line 2: this header is below a key");
}

#[test]
fn lost_zeros_are_caught_in_any_order() {
    let (short, long) = ("0\n", "111111111111\n");
    for (keys, line) in [([short, long].concat(), 1), ([long, short].concat(), 2)] {
        let table = format!("key\n{keys}");
        assert_refused(rows(table.as_bytes()), &format!("line {}: this short key", line + 1));
        assert_eq!(KeyReader::new(table.as_bytes()).flatten().count(), line - 1);
        assert_refused(rows(keys.as_bytes()), &format!("line {line}: this short key"));
        // One leading zero shows that none were dropped.
        for file in [format!("key\n0110\n{keys}"), format!("key\n{keys}0110\n")] {
            assert_eq!(orders_and_notes(&file).0.len(), 3);
        }
    }
    let far_apart = format!("key\n{}{long}", short.repeat(100_000));
    assert_refused(rows(far_apart.as_bytes()), "line 2: this short key");
}

#[test]
fn a_key_must_have_the_order_that_its_row_states() {
    let lost = "a spreadsheet may have dropped its leading zeros";
    for (file, cause) in [
        (
            "order,key\n3,1110\n",
            "line 2: the row's order is '3', but its key has the digits of order 2",
        ),
        ("key;Order\n1;3,00\n", lost),
        ("# order,key\n3.0,0\n", lost),
        ("order,key\n4,110011001100\n", lost),
        ("order,key\n5,starmaze\n", "the row's order is '5', but its key has order 9"),
        ("order,key\n2,011001010011\n", "its key has order 3"),
        ("order,key\nthree,1110\n", "the row's order is 'three'"),
        ("order,key,order\n2,1110,3\n", "two columns are headed 'order'"),
    ] {
        assert_refused(rows(file.as_bytes()), cause);
        assert_refused(read_key(file.as_bytes()), cause);
    }
    // The column vouches for short keys among longer ones. A gap or a word states no order.
    let file = "order,key\n2,1110\n1.0,1\n3,110011001100\n,3:1619\nNaN,gray\nfirst,gray\n";
    assert_eq!(orders_and_notes(file).0, [2, 1, 3, 3, 9, 9]);
}

#[test]
fn a_key_split_over_cells_needs_quotes() {
    let file = |cell: &str| format!("name,key,a,b,c\nmine,{cell}\n");
    for (cell, order) in [
        ("rules:1,2,4", 3),
        ("rules:3,7,5@2", 3),
        ("[0,1,1,0]", 2),
        ("0,1,1,0", 2),
        ("0110,0101,0011", 3),
    ] {
        assert_refused(rows(file(cell).as_bytes()), "put double quotes round");
        assert_eq!(orders_and_notes(&file(&format!("\"{cell}\""))).0, [order]);
    }
    for row in ["rules:1,word", "\"rules:1\",2,0", "1,2,0"] {
        assert_eq!(orders_and_notes(&file(row)).0, [1]);
    }
}

#[test]
fn words_headers_and_arrays_are_told_apart() {
    for file in [
        "# key, one per line\nrules:3,7,5\n",
        "# key, one per line\nname,key\na,3:1619\n",
        "Cube, key\n\n# note\n3:1619\n",
        "Cube, key\nname,key\na,3:1619\n",
        "Cube, key\na,3:1619\n",
        "name,key,10000\na,3:1619,5\n",
        "2024: my keys\n3:1619\n",
        "2024: 10 keys\n3:1619\n",
        "array([0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1], dtype=uint8)\n",
    ] {
        assert_eq!(orders_and_notes(file).0, [3], "{file}");
        assert_eq!(read_key(file.as_bytes()).unwrap().key, key(CUBE), "{file}");
    }
    let wrapped = "array([0, 1, 1, 0, 0, 1, 0, 1,\n       0, 0, 1, 1],\n      dtype=uint8)\n";
    assert_eq!(read_key(wrapped.as_bytes()).unwrap().key, key(CUBE));
    for file in ["array([0, 1, 1, 0, ...])", "array([0, 1, ..., 1, 0], shape=(2304,))"] {
        assert_refused(rows(file.as_bytes()), "'...' stands for digits that were left out");
    }
    assert_refused(rows("array([0., 1., 1., 0.])".as_bytes()), "is not a key");
}

#[test]
fn quotes_are_followed_from_line_to_line() {
    let file = "name,x,key\n\"a\n\"\"\nb\",\"\n\",1\nc,,1\n";
    assert_eq!(rows(file.as_bytes()).unwrap(), [row(2, "a\n\"\nb", "1"), row(6, "c", "1")]);
    // Going over the whole row again for each line would take minutes.
    let unclosed = format!("name,key\n{}\"a\n{}", ",".repeat(1_000_000), "b,3:1\n".repeat(1000));
    assert_refused(rows(unclosed.as_bytes()), "line 2: a quoted cell is not closed");
}
