//! Round trips, agreement with the definitions, and parsers that never panic. Every run is seeded.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use starmaze_core::{Key, Measure, Measures, Order, Score};
use starmaze_puzzle::{Format, Inspection, KeyError, KeyReader, Rules, parse_key, read_key};

const READABLE: [Format; 3] = [Format::Digits, Format::Hex, Format::Decimal];

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1619);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Words of all 0s and all 1s are common, to reach leading zeros and the largest numbers.
fn keys(max_order: u32) -> impl Strategy<Value = Key> {
    (1..=max_order).prop_flat_map(|order| {
        let order = Order::new(order).unwrap();
        let word = prop_oneof![4 => any::<u32>(), 1 => Just(0), 1 => Just(u32::MAX)];
        vec(word, order.words()).prop_map(move |words| Key::from_words(order, words))
    })
}

fn rules() -> impl Strategy<Value = Rules> {
    (1..=9usize).prop_flat_map(|cells| (vec(0..1u32 << cells, cells), 0..1u32 << cells)).prop_map(
        |(masks, origin)| {
            let masks = masks.iter().enumerate().map(|(d, mask)| mask | 1 << d).collect();
            Rules::new(masks, origin).unwrap()
        },
    )
}

/// Text made of the pieces that the parsers look for, which reaches far deeper than random text.
fn near_misses() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "0", "1", "3", "5", "0110", "011001010011", "4294967296", ":", "3:", "0x", "f", "E+", ".",
        "@", ",", ";", "|", "\t", " ", "\"", "=", "#", "_", "-", "[", "\n", "\n", "\r", "\0", "é",
        "\u{a0}", "\u{feff}", "key", "name,key\n", "Title", "gray", "starmaze:", "neutral:",
        "minimum:3:", "repeat:3:", "rules:",
    ];
    vec(select(PIECES), 0..12).prop_map(|pieces| pieces.concat())
}

fn written(key: &Key, format: Format) -> String {
    let mut text = Vec::new();
    format.write(key, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn errors_from(file: &[u8]) -> impl Iterator<Item = KeyError> {
    let parsed = parse_key(&String::from_utf8_lossy(file));
    KeyReader::new(file).filter_map(Result::err).chain(read_key(file).err()).chain(parsed.err())
}

fn is_one_short_line(error: KeyError) -> bool {
    let message = error.to_string();
    message.chars().count() < 250 && !message.contains(char::is_control)
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_written_key_reads_back(key in keys(9)) {
        for format in READABLE {
            let text = written(&key, format);
            prop_assert_eq!(&parse_key(&text)?, &key);
            prop_assert_eq!(&read_key(text.as_bytes())?.key, &key);
        }
    }

    #[test]
    fn digits_read_back_however_they_are_grouped(key in keys(7), group in 1..70usize) {
        let digits = written(&key, Format::Digits);
        let groups = digits.as_bytes().chunks(group).collect::<Vec<_>>().join(&b' ');
        prop_assert_eq!(parse_key(str::from_utf8(&groups)?)?, key);
    }

    #[test]
    fn a_list_of_mixed_orders_reads_back(rows in vec((keys(6), select(&READABLE)), 1..8)) {
        let file: String = rows.iter().map(|(key, format)| written(key, *format)).collect();
        // A leading zero shows that no short key is a longer one that lost its zeros.
        let read = KeyReader::new(format!("0110\n{file}").as_bytes()).collect::<Result<Vec<_>, _>>()?;
        prop_assert!(read[1..].iter().map(|row| &row.key).eq(rows.iter().map(|row| &row.0)));
    }

    #[test]
    fn quoted_names_read_back(rows in vec(("[a-zé#=\"]([a-z ,;\"\n]{0,6}[a-z\"])?", keys(4)), 1..6)) {
        let quote = |(name, key): &(String, Key)| format!("\"{}\",{key}\n", name.replace('"', "\"\""));
        let file = format!("name,key\n{}", rows.iter().map(quote).collect::<String>());
        let read = KeyReader::new(file.as_bytes()).map(|row| row.map(|row| (row.name, row.key)));
        prop_assert_eq!(read.collect::<Result<Vec<_>, _>>()?, rows);
    }

    #[test]
    fn rules_give_a_key_that_gives_them_back(rules in rules()) {
        let key = rules.key();
        let masks: Vec<String> = rules.masks().iter().map(u32::to_string).collect();
        prop_assert_eq!(&parse_key(&format!("rules:{}@{}", masks.join(","), rules.origin()))?, &key);
        prop_assert_eq!(Score::of(&key, Measures::PLAIN)[Measure::Coverage], 1 << rules.rank());
        prop_assert_eq!(Rules::of(&key), Some(rules));
    }

    #[test]
    fn edges_and_patterns_describe_the_same_key(key in keys(7)) {
        let mut patterns = vec![0; key.order().corners() as usize];
        for edge in written(&key, Format::Edges).lines() {
            let (from, to) = edge.split_once(' ').unwrap();
            let (from, to): (u32, u32) = (from.parse()?, to.parse()?);
            patterns[from as usize] += from ^ to;
        }
        let listed: Result<Vec<u32>, _> = written(&key, Format::Patterns).lines().map(str::parse).collect();
        prop_assert_eq!(&listed?, &patterns);
        prop_assert_eq!(key.patterns(), patterns);
    }

    #[test]
    fn an_inspections_parts_add_up_to_the_measures(key in keys(7)) {
        let found = Inspection::of(&key);
        let cycles = found.score[Measure::Cycles];
        prop_assert_eq!(found.cycles_by_pair.iter().flatten().sum::<u32>(), 2 * cycles);
        let visits = (0..).zip(&found.corners_on_cycles).map(|(k, corners)| k * corners);
        prop_assert_eq!(visits.sum::<u32>(), 4 * cycles);
        prop_assert_eq!(found.ones_by_cell.iter().sum::<u32>(), found.score[Measure::Ones]);
        let missing = found.missing_patterns().count() as u32;
        prop_assert_eq!(missing + found.score[Measure::Coverage], key.order().corners());
        let always = key.order().edges_per_dimension() as u32;
        let is_fixed = found.flips.iter().flatten().all(|&moves| moves == 0 || moves == always);
        prop_assert_eq!(found.rules.map(|rules| rules.key()), is_fixed.then_some(key));
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn near_misses_give_keys_or_one_line_errors(text in near_misses()) {
        prop_assert!(errors_from(text.as_bytes()).all(is_one_short_line));
    }

    #[test]
    fn any_bytes_give_keys_or_one_line_errors(bytes in vec(any::<u8>(), 0..40)) {
        prop_assert!(errors_from(&bytes).all(is_one_short_line));
    }
}
