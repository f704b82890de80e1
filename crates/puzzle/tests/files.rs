//! Keys in files as people save them.

use std::fs::File;
use std::io::{self, Read};

use starmaze_core::Key;
use starmaze_puzzle::{KeyError, KeyReader, parse_key, read_key, resolve_key};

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

/// Splits every line end and every character between reads.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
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
            for text in [&text, &marked] {
                files.push(text.as_bytes().into());
                files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
                files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            }
            let expected = [row(3, "café €", CUBE), row(5, "a \"b\"", "2:6")];
            for file in files {
                assert_eq!(rows(&file[..]).unwrap(), expected, "{file:?}");
                assert_eq!(rows(Trickle(&file)).unwrap(), expected, "{file:?}");
            }
        }
    }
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
        ("key\nrules:3,7,5\n\u{feff}key\n1", vec![row(2, "line 2", CUBE), row(4, "line 4", "1")]),
        ("Starmaze\nsep=;\nname;key\nkey;3:1619;;\n", vec![row(4, "key", CUBE)]),
        ("| name | key |\n|---|---|\n| a | `3:1619` |\n", vec![row(3, "a", CUBE)]),
        ("# name,key\na,\"=\"\"011001010011\"\"\"\n", vec![row(2, "a", CUBE)]),
        ("```csv\nkey\n3:1619\n```\n", vec![row(3, "line 3", CUBE)]),
        ("2010-01-01 10:00\nname,key\na,3:1619\n", vec![row(3, "a", CUBE)]),
        ("name,key\n", vec![]),
    ] {
        assert_eq!(rows(file.as_bytes()).unwrap(), expected, "{file}");
    }
}

#[test]
fn titles_above_a_list_are_reported() {
    let mut reader = KeyReader::new("My keys\n=======\n\n# note\n3:1619 # cube\nGray\n".as_bytes());
    let names: Vec<String> = reader.by_ref().map(|row| row.unwrap().name).collect();
    assert_eq!(names, ["line 5", "gray"]);
    assert_eq!(reader.title_lines(), [1]);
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
        ("name,key\na,\n", "line 2: the row has nothing in its key column"),
        ("name,key\n#2,banana\n", "line 2: 'banana' is not a key"),
        ("name,key\nä,0110 O101 0011\n", "line 2, column 8"),
        ("name,key\na,rules:1,2\n", "line 2: the row has 3 cells but the header has 2"),
        ("name,key\n\"a,3:1\nb,3:2\n", "line 2: a quoted cell is not closed"),
        ("name,key\n\"a,3:1\n\"b\",3:2\n", "line 2: a quoted cell is not closed"),
        ("name,key\n\"# a\nb,3:2\n", "line 2: a quoted cell is not closed"),
        ("key\n100110011001\n1001\n", "line 3: '1001' follows longer keys"),
        ("PK\u{3}\u{4}", "save the keys as CSV"),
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
    assert_eq!(found.title_lines, [1, 3]);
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
    assert_refused(rows(io::repeat(b'1')), "line 1: the line is over 32 MiB");
    assert_refused(read_key(io::repeat(b'1')), "line 1: the line is over 32 MiB");
}
