//! `reproduce`, as a whole. The tests beside its code show that each kind of figure can disagree.

use serde_json::Value;

use crate::support::Scratch;

#[test]
fn every_figure_agrees_but_for_the_known_differences() {
    let report = Scratch::new().json("reproduce");
    assert_eq!(report["passed"], true);
    let figures = report["figures"].as_array().unwrap();
    let text = |figure: &Value, field| figure[field].as_str().unwrap().to_owned();
    let row = |figure: &Value| ["figure", "cartan", "ours"].map(|field| text(figure, field));

    let differences: Vec<_> =
        figures.iter().filter(|figure| figure["verdict"] != "agrees").collect();
    assert_eq!(
        differences.iter().map(|figure| row(figure)).collect::<Vec<_>>(),
        [
            ["Order 7: fewest moves", "9", "6"],
            ["Order 11: fewest moves", "13", "14"],
            ["Order 13: fewest moves", "15", "9"],
            ["Order 25: fewest moves", "27", "15"],
            ["Order 9: solutions of 11 moves", "1920", "960"],
            ["Order 25: patterns that occur", "33554432", "8388608"],
        ]
    );
    for figure in differences {
        assert!(figure["verdict"] == "known_difference" && figure["note"].is_string(), "{figure}");
    }

    let names: Vec<_> = figures.iter().map(|figure| text(figure, "figure")).collect();
    let experiments = names.iter().filter(|name| name.ends_with(": cycles")).count();
    assert_eq!(experiments, 16);
    let band = figures.iter().find(|figure| figure["cartan"] == "60-67%").unwrap();
    assert_eq!(
        band["note"],
        "His band, 308 to 343, holds 98.9% of keys; 100 keys typically span 308 to 343."
    );
    let theory = figures.iter().rfind(|figure| figure["cartan"] == "60-67%").unwrap();
    assert!(text(theory, "note").contains("exact mean 325.509 and exact sd 7.06944"), "{theory}");
}
