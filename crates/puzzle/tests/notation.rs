//! Every way of naming a key, and what is said about text that names none.

use starmaze_puzzle::{Rules, parse_key, spreadsheet_text};

fn digits(text: &str) -> String {
    parse_key(text).unwrap().digits().map(|digit| if digit { '1' } else { '0' }).collect()
}

#[test]
fn cube_1619_has_many_names() {
    for text in [
        "0110 0101 0011",
        " 0110\u{a0}0101\u{200b}0011\n",
        "[[0, 1, 1, 0], [0, 1, 0, 1], [0, 0, 1, 1]]",
        "'011001010011",
        "=\"011001010011\"",
        "“3:1619”",
        "3 : 1_619",
        "3:0x653",
        "3:0X0653",
        "3:0x6 53",
        "rules:3, 7, 5",
        "Rules:3,7,0x5@0",
        "starmaze:3",
    ] {
        assert_eq!(digits(text), "011001010011", "{text}");
    }
}

#[test]
fn recipes_give_their_digits() {
    assert_eq!(digits("neutral:3:5"), "111100001111");
    assert_eq!(digits("minimum:3:1"), "100101100110");
    assert_eq!(digits("repeat:3:01101"), "011010110101");
    assert_eq!(digits("repeat:1:10"), "1");
    assert_eq!(digits("3:0"), "000000000000");
    assert_eq!(digits("3:0x1"), "000000000001");
    assert_eq!(parse_key("rules:3,7,5@2").unwrap().patterns(), [2, 1, 5, 6, 7, 4, 0, 3]);
    assert_eq!(digits("Cross and Corners"), digits("minimum:9:341"));
}

#[test]
fn starmazes_have_their_masks_and_ranks() {
    let rules = |order: u32| Rules::of(&parse_key(&format!("starmaze:{order}")).unwrap()).unwrap();
    assert_eq!(rules(5).masks(), [27, 7, 30, 13, 26]);
    assert_eq!(rules(9).masks(), [161, 338, 140, 284, 341, 113, 98, 149, 266]);
    for order in (3..=13).step_by(2) {
        assert_eq!(rules(order).rank(), if order % 6 == 1 { order - 2 } else { order });
    }
    assert_eq!(parse_key("starmaze:19").unwrap().order().get(), 19);
}

#[test]
fn refusals_give_the_cause() {
    let huge_decimal = "9".repeat(4_000_000);
    for (text, cause) in [
        ("", "no key here"),
        ("starmaz", "did you mean starmaze?"),
        ("0110-or-1002", "did you mean 0110-or-1001?"),
        ("banana", "'banana' is not a key"),
        ("1619", "a number with no order"),
        ("0x653", "a number with no order"),
        ("0110 0101 001", "11 digits; order 3 needs 12"),
        (" 0110 0121 0011", "column 9: unexpected character '2'"),
        ("3:0x6g3", "column 6: unexpected character 'g'"),
        ("9:0x6 53", "column 6: unexpected character ' '"),
        ("3:4096", "below 2^12"),
        ("1:0x2", "below 2^1"),
        ("3:011001010011", "leading zero"),
        ("3:", "ORDER:NUMBER"),
        ("0:0", "order from 1 to 20"),
        ("99999999999999999999:0", "order from 1 to 20"),
        (&format!("9:{huge_decimal}"), "too large for order 9"),
        (&format!("20:{huge_decimal}"), "up to order 16"),
        (&format!("15:0x{}", "5".repeat(32_762)), "cuts a cell"),
        ("1,1001E+10", "turned into a number"),
        ("3:12:00 AM", "turned into a time"),
        ("starmaze:4", "odd order from 3 to 19"),
        ("starmaze:21", "odd order from 3 to 19"),
        ("neutral:9", "neutral:ORDER:ORIGIN"),
        ("neutral:3:010", "leading zero"),
        ("minimum:9:512", "from 0 to 511"),
        ("repeat:9:", "repeat:ORDER:DIGITS"),
        ("repeat:9:012", "column 12: unexpected character '2'"),
        ("rules:3,5,5", "mask 5 does not flip its own cell, 2"),
        ("rules:3,7,12", "mask '12' is not a pattern of order 3"),
        ("rules:3,7,5@8", "origin '8'"),
    ] {
        let message = parse_key(text).unwrap_err().to_string();
        assert!(message.contains(cause), "expected {cause:?} in {message:?}");
    }
}

#[test]
fn only_formulas_are_guarded_from_spreadsheets() {
    for name in ["=1+1", "+x", "-x", "@SUM(A1)", " =1", "\tx", "＝1"] {
        assert_eq!(spreadsheet_text(name), format!("'{name}"));
    }
    for name in ["", "a=b", "für 9", "0110-or-1001"] {
        assert_eq!(spreadsheet_text(name), name);
    }
}
