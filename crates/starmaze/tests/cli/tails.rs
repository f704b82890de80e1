//! `tails`: its report, files and exit codes. The study crate tests its numbers.

use crate::support::Scratch;

#[test]
fn a_walk_writes_every_value_and_witnesses_that_eval_confirms() {
    let scratch = Scratch::new();
    let report = scratch.ok("tails --order 4 --steps 8M --seed 1 --out rare");
    assert!(
        report.contains("Full coverage: one key in 10^(2.6") && report.contains("Converged: "),
        "{report}"
    );
    assert_eq!(scratch.names("rare"), ["run.json", "tails.csv", "walk.json", "witnesses.csv"]);
    assert!(
        scratch.record("rare")["converged"] == true && scratch.record("rare")["kind"] == "tails"
    );

    let table = scratch.read("rare/tails.csv");
    let lines: Vec<_> = table.lines().collect();
    assert_eq!((lines.len(), lines[0]), (16, "order,p,coverage,status,log10_probability,se"));
    assert!(lines[1].starts_with("4,0.5,2,estimated,-8.4"));
    assert_eq!([lines[2], lines[14]], ["4,0.5,3,impossible,,", "4,0.5,15,impossible,,"]);

    let column = |table: &str, at| -> Vec<String> {
        table.lines().skip(1).map(|line| line.split(',').nth(at).unwrap().into()).collect()
    };
    let witnesses = scratch.read("rare/witnesses.csv");
    assert!(witnesses.starts_with("order,p,measure,value,key\n4,0.5,coverage,2,4:0x"));
    assert_eq!(column(&witnesses, 3), column(&scratch.ok("eval rare/witnesses.csv"), 2));

    let again = scratch.json("tails --order 4 --steps 8M --out rare");
    assert!(again["seed"] == "1" && again["bins"][1]["status"] == "impossible");
    assert!(scratch.ok("verify rare --full").contains("8,000,000 steps, and computing them again"));
    scratch.write("rare/tails.csv", table.replace(',', ";"));
    scratch.run("verify rare").assert_error(1, "tails.csv: its SHA-256");
}

#[test]
fn a_walk_that_has_not_converged_says_so_everywhere() {
    let scratch = Scratch::new();
    let ended = scratch.run("tails --order 8 --steps 1M --seed 1 --out short");
    ended.assert_error(
        1,
        "has not converged; run it again with --out short and ten times the --steps",
    );
    assert!(
        ended.stdout.contains("NOT CONVERGED: 0 round trips")
            && ended.stdout.contains("Not reached: ")
    );
    assert!(
        scratch.record("short")["converged"] == false
            && scratch.record("short")["complete"] == true
    );
    assert!(scratch.read("short/tails.csv").ends_with("8,0.5,256,not_reached,,\n"));
    assert!(!scratch.read("short/tails.csv").contains(",estimated,"));
    assert!(scratch.run("verify short").stderr.contains("has not converged"));
    scratch.ok("sample --order 8 --keys 100 --out study");
    scratch.ok("plot short --sample study");
    assert!(scratch.read("short/figures/tails.svg").contains("not converged"));
}

#[test]
fn low_coverage_gets_phases_and_bounds_and_a_short_walk_exits_1() {
    let scratch = Scratch::new();
    let walk = "tails --order 7 --min 2 --max 17 --seed 2 --out low --steps";
    let short = scratch.run(&format!("{walk} 1M"));
    short.assert_error(1, "has not converged");
    assert!(
        short.stdout.contains("the weights of the phase of 4 locked cells are still being learnt")
    );
    assert!(!scratch.read("low/tails.csv").contains(",estimated,"));

    let report = scratch.ok(&format!("{walk} 60M"));
    assert!(
        report.contains("by coverage: 4 at 12 to 17.")
            && report.contains("count: coverage 4 to 11."),
        "{report}"
    );
    assert!(scratch.read("low/tails.csv").contains("\n7,0.5,8,lower_bound,-92.599"));
    let phases = scratch.read("low/phases.csv");
    assert!(
        phases.starts_with("order,p,coverage,locked_cells,log10_probability,se\n7,0.5,2,7,-132.75")
    );
    assert_eq!(scratch.json(&format!("{walk} 60M"))["bins"][10]["phases"][1]["locked_cells"], 5);
    let scored = scratch.ok("eval low/witnesses.csv");
    let coverages =
        scored.lines().skip(1).map(|line| line.split(',').nth(2).unwrap().parse::<u32>().unwrap());
    assert!(coverages.eq([2].into_iter().chain(4..=17)));
    scratch.ok("plot low --figure tails");
    let figure = scratch.read("low/figures/tails.svg");
    assert!(figure.contains("lower bound") && figure.contains("4 cells locked"));

    // A range that is all counted takes no steps.
    assert_eq!(
        scratch.json("tails --order 7 --min 2 --max 11 --time 1h --out counted")["steps"],
        0
    );
    scratch.ok("verify counted --full");
    scratch.run("tails --order 7 --min 40 --steps 1 --out plain");
    assert_eq!(scratch.record("plain")["has_phases"], false);
}

#[test]
fn kept_keys_have_the_measures_that_eval_gives_and_the_mean_of_the_report() {
    let scratch = Scratch::new();
    let walk = "tails --order 4 --keep 'sinks=1 and coverage=16' --steps 8M --seed 1 --out rare";
    assert!(scratch.ok(walk).contains("keys with coverage=16 and sinks=1 in keys.csv"));
    let cells = |table: &str| -> Vec<Vec<String>> {
        table
            .lines()
            .map(|line| line.split(',').skip(2).take(3).map(String::from).collect())
            .collect()
    };
    let keys = scratch.read("rare/keys.csv");
    assert!(keys.starts_with("order,p,coverage,cycles,sinks,key,weight\n4,0.5,16,"));
    assert_eq!(cells(&keys), cells(&scratch.ok("eval rare/keys.csv --measure sinks")));

    let cycles: Vec<f64> = cells(&keys)[1..].iter().map(|row| row[1].parse().unwrap()).collect();
    let kept = &scratch.json(walk)["kept"];
    assert_eq!(kept["keys"], cycles.len());
    assert_eq!(kept["mean_cycles"], cycles.iter().sum::<f64>() / cycles.len() as f64);
    let means = format!("order,p,coverage,keys,mean_cycles,se\n4,0.5,16,{},0.", cycles.len());
    assert!(scratch.read("rare/kept.csv").starts_with(&means));
    scratch.ok("verify rare --full");
    let none = scratch.ok("tails --order 3 --keep 'coverage=8 and sinks=2' --steps 1M --seed 1");
    assert!(none.contains("Kept no key"), "{none}");
}

#[test]
fn plot_lays_a_sample_or_a_census_over_the_curve() {
    let scratch = Scratch::new();
    scratch.ok("tails --order 3 --measure cycles --steps 1M --seed 1 --out rare");
    scratch.ok("plot rare");
    assert!(scratch.read("rare/figures/tails.svg").contains("Plain sample of 1,000,000 keys"));
    scratch.ok("census --order 3 --out exact");
    scratch.ok("plot rare --sample exact");
    assert!(scratch.read("rare/figures/tails-sampled.svg").contains("Census of 4,096 keys"));

    scratch.ok("sample --order 3 --block 2 --keys 10 --out blocks");
    scratch.refused("plot rare --sample blocks", "no point at order 3 and p = 0.5");
    scratch.refused("plot rare --sample rare", "belongs to a run of tails");
    scratch.refused("plot exact --sample exact", "this study has none");
    scratch.refused("plot rare --order 4", "no such point");
    scratch.refused("merge rare exact --out both", "belongs to a run of tails");
}

#[test]
fn bad_requests_are_refused_before_a_folder_is_made() {
    let scratch = Scratch::new();
    for (flags, expected) in [
        ("--order 1 --steps 1", "orders 2 to 10"),
        ("--order 11 --steps 1", "orders 2 to 10"),
        ("--p 1 --steps 1", "the dice give one key"),
        ("--measure sinks --steps 1", "use one of coverage, cycles"),
        ("--max 513 --steps 1", "--max 513 is past 512"),
        ("--min 1e10 --steps 1", "more than any key has"),
        ("--min -1 --steps 1", "not a whole number"),
        ("--min 400 --max 300 --steps 1", "swap them"),
        ("--max 250 --steps 1", "give --min too"),
        ("--order 6,7 --steps 1", "from 2 to 10"),
        ("--min 511 --max 511 --steps 1", "no key of order 9"),
        ("--order 6 --keep coverage<20 --steps 1", "from 32 to 64 can pass 'coverage<20'"),
        ("--p 0.7 --min 135 --steps 1", "which serve only fair dice; use --min 136 or more"),
        ("--order 10 --min 2 --steps 1", "which stop at order 9; use --min 264 or more"),
        ("--order 7 --min 2 --keep cycles=0 --steps 1", "keep no keys; use --min 40 or more"),
        ("--steps 0", "1 to 1e18"),
        ("--time 30", "give a unit"),
    ] {
        scratch.refused(&format!("tails {flags} --out rare"), expected);
    }
    for flags in ["", "--steps 1 --time 1s"] {
        assert_eq!(scratch.run(&format!("tails {flags} --out rare")).code, Some(2));
    }
    assert!(scratch.names(".").is_empty());
}
