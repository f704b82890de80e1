//! `sample`: its files, its report, and their sameness on every back end.

use crate::support::{Scratch, backends, with_gpu};

#[test]
fn the_files_are_the_same_on_every_back_end_and_thread_count() {
    let studies = [
        "--keys 3000",
        "--keys 700 --first 4294967000 --p 90% --base repeat:9:0110 --block 4 --measure ones,sinks,sources --rows",
        "--order 3,10 --p 0,0.5,1 --keys 600 --keep 'cycles>=2 and sinks!=1'",
    ];
    for flags in studies {
        let scratch = Scratch::new();
        let engines = backends().map(|backend| format!("--backend {backend}"));
        let more = ["--threads 1", "--threads 7", "--simd portable"].map(String::from);
        for (number, engine) in engines.chain(more).enumerate() {
            scratch.ok(&format!("sample {flags} --seed 7 {engine} --out {number}"));
            assert_eq!(
                scratch.tables(&number.to_string()),
                scratch.tables("0"),
                "{flags} {engine}"
            );
        }
        assert!(scratch.tables("0").len() >= 5);
    }
}

#[test]
fn one_key_gives_exactly_these_files() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 3 --keys 1 --seed 1 --measure uso --rows --out one");
    let intervals = "count,fraction,ci_low,ci_high,at_least,at_least_low,at_least_high";
    let expected = [
        ("coverage.csv", format!("order,p,coverage,{intervals}\n3,0.5,8,1,1.0,0.025,1.0,1.0,0.025,1.0\n")),
        ("joint.csv", "order,p,coverage,cycles,count\n3,0.5,8,0,1\n".into()),
        ("keys.csv", "order,p,index,coverage,cycles,uso\n3,0.5,0,8,0,1\n".into()),
        (
            "uso.csv",
            format!("order,p,uso,{intervals}\n3,0.5,0,0,0.0,0.0,0.975,1.0,0.025,1.0\n3,0.5,1,1,1.0,0.025,1.0,1.0,0.025,1.0\n"),
        ),
        (
            "extremes.csv",
            "order,p,measure,end,value,index,key\n\
             3,0.5,coverage,min,8,0,3:0x1f0\n3,0.5,coverage,max,8,0,3:0x1f0\n\
             3,0.5,cycles,min,0,0,3:0x1f0\n3,0.5,cycles,max,0,0,3:0x1f0\n"
                .into(),
        ),
        (
            "moments.csv",
            "order,p,measure,sd,sd_se,exact_sd,skewness,skewness_se,excess_kurtosis,excess_kurtosis_se\n\
             3,0.5,coverage,,,1.13579214811,,,,\n3,0.5,cycles,,,0.810092587301,,,,\n3,0.5,uso,,,,,,,\n"
                .into(),
        ),
        (
            "points.csv",
            "order,p,keys,correlation,correlation_se,full,full_low,full_high\n3,0.5,1,,,1.0,0.025,1.0\n".into(),
        ),
        (
            "summary.csv",
            "order,p,measure,keys,mean,sd,se,min,max,q025,q25,q50,q75,q975,exact_mean,z,seed,block,base\n\
             3,0.5,coverage,1,8.0,,,8,8,8,8,8,8,8,6.12109375,,1,1,\n\
             3,0.5,cycles,1,0.0,,,0,0,0,0,0,0,0,0.75,,1,1,\n\
             3,0.5,uso,1,1.0,,,1,1,1,1,1,1,1,,,1,1,\n"
                .into(),
        ),
    ];
    for (name, text) in expected {
        assert_eq!(scratch.read(&format!("one/{name}")), text, "{name}");
    }
}

#[test]
fn the_report_has_the_summary_the_histogram_and_cartans_band() {
    let scratch = Scratch::new();
    let ended = scratch.run("sample --keys 20k");
    assert_eq!((ended.code, ended.stderr.as_str()), (Some(0), ""));
    let folder = format!("runs/{}", scratch.names("runs")[0]);
    let record = scratch.record(&folder);
    let seed: u64 = record["seed"].as_str().unwrap().parse().unwrap();
    assert!(seed < 10u64.pow(15));
    assert_eq!(
        (&record["complete"], &record["points"][0]["threshold"]),
        (&true.into(), &(1u64 << 31).into())
    );
    assert_eq!(
        scratch.names(&folder),
        [
            "coverage.csv",
            "cycles.csv",
            "extremes.csv",
            "joint.csv",
            "moments.csv",
            "points.csv",
            "run.json",
            "summary.csv"
        ]
    );

    let table = scratch.read(&format!("{folder}/coverage.csv"));
    let cell = |line: &str, column| line.split(',').nth(column).unwrap().parse::<u32>().unwrap();
    let inside: u32 = table
        .lines()
        .skip(1)
        .filter(|line| (308..=343).contains(&cell(line, 2)))
        .map(|line| cell(line, 3))
        .sum();
    let band = format!(
        "Inside Cartan's 60-67% band (coverage 308 to 343): {:.2}%",
        100.0 * (f64::from(inside) / 20_000.0)
    );
    for expected in
        [&format!("20,000 keys of order 9, p = 0.5, seed {seed}"), "325.5092", "████", &band]
    {
        assert!(ended.stdout.contains(expected), "{expected} in {}", ended.stdout);
    }
}

/// The means and spreads of a billion fair keys and of 40,000 loaded ones, known beforehand.
#[test]
fn sampled_means_and_spreads_are_the_known_ones() {
    let cases = [
        ("--p 0.5", [325.509, 7.07, 576.0, 22.45]),
        ("--p 0.9", [399.8, 8.8, 74.7, 11.5]),
        ("--base repeat:9:0110 --block 4", [200.9, 7.6, 912.0, 46.0]),
    ];
    for (dice, [coverage, coverage_sd, cycles, cycles_sd]) in cases {
        let report = Scratch::new().json(&format!("sample {dice} --keys 100k --seed 1"));
        for (measure, mean, sd) in
            [("coverage", coverage, coverage_sd), ("cycles", cycles, cycles_sd)]
        {
            let found =
                |field: &str| report["points"][0]["measures"][measure][field].as_f64().unwrap();
            assert!(
                (found("mean") - mean).abs() < 0.03 * sd && (found("sd") / sd - 1.0).abs() < 0.02,
                "{dice}: {report}"
            );
        }
    }
}

#[test]
fn the_cpu_takes_every_order_and_the_record_names_the_kernels_that_devices_lists() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 1,9,14,17 --keys 2 --seed 1 --backend cpu --out sweep");
    let (runs, devices) = (scratch.record("sweep")["runs"].take(), scratch.json("devices"));
    let mut kernels = ["1", "9", "14", "17"].map(|n| devices["cpu"]["kernels"][n].clone()).to_vec();
    kernels.dedup();
    assert!(runs[0]["keys"] == 8 && kernels.len() >= 3, "{runs} {devices}");
    assert_eq!(runs[0]["kernels"].as_array(), Some(&kernels));
}

#[test]
fn a_gpu_study_is_audited_and_a_software_adapter_is_named_but_never_chosen() {
    if !with_gpu() {
        return;
    }
    let scratch = Scratch::new();
    let is_software = scratch.json("devices")["adapters"][0]["software"] == true;
    let ended = scratch.run("sample --order 5 --keys 50k --backend gpu --out gpu");
    assert_eq!(ended.stderr.contains("is a software adapter"), is_software, "{ended:#?}");
    assert_eq!(ended.stderr.lines().count(), usize::from(is_software), "{ended:#?}");
    let record = scratch.record("gpu");
    assert!(
        record["runs"][0]["backend"] == "gpu" && record["audited_share"].as_f64() > Some(0.0),
        "{record}"
    );

    scratch
        .run("sample --keys 1T --keep 'coverage>0' --max-rows 1 --out auto")
        .assert_error(1, "--max-rows");
    assert!(scratch.record("auto")["runs"][0]["software"] == false);
    scratch.refused(
        "sample --backend gpu --adapter no-such-card",
        "use a number or part of a name from: 0 ",
    );
}

#[test]
fn keep_stops_at_the_row_limit_and_goes_on_when_it_is_raised() {
    let scratch = Scratch::new();
    let study = "sample --order 6 --keys 20k --seed 3 --keep 'coverage>=48'";
    let rows = scratch.json(&format!("{study} --out whole"))["rows"].as_u64().unwrap();
    scratch
        .run(&format!("{study} --max-rows 10 --out limited"))
        .assert_error(1, "limit of 10 kept rows");
    let record = scratch.record("limited");
    assert!(
        record["complete"] == false && record["points"][0]["finished"][0]["rows"] == 10,
        "{record}"
    );
    assert!(scratch.tables("limited").is_empty());
    scratch.ok(&format!("{study} --max-rows {rows} --out limited"));
    assert_eq!(scratch.tables("limited"), scratch.tables("whole"));

    // Each kept key scores as its row says.
    let scored = scratch.ok("eval whole/keys.csv");
    let cells = |text: &str, from| -> Vec<_> {
        text.lines().map(|line| line.split(',').skip(from).take(2).collect::<String>()).collect()
    };
    assert_eq!(cells(&scored, 2), cells(&scratch.read("whole/keys.csv"), 3));
}

#[test]
fn a_dry_run_foresees_the_files_the_rows_and_the_keys_needed() {
    let scratch = Scratch::new();
    let studies = ["--order 7:8 --p 0.5,0.9 --keys 50k", "--order 6 --slope 0 --keys 50k --rows"];
    for (folder, flags) in ["plain", "rows"].into_iter().zip(studies) {
        let foreseen = scratch.json(&format!("sample {flags} --dry-run"));
        scratch.ok(&format!("sample {flags} --out {folder}"));
        let bytes: usize = scratch.tables(folder).values().map(String::len).sum();
        let ratio = foreseen["estimated_bytes"].as_f64().unwrap() / bytes as f64;
        assert!((0.5..2.0).contains(&ratio), "{flags}: {ratio}");
    }

    let warns = |flags: &str| {
        let ended = scratch.run(&format!("sample --order 3 --keys 10M --dry-run {flags}"));
        assert!(ended.code == Some(0) && ended.stdout.contains("Rows: "), "{ended:?}");
        ended.stderr.contains("raise --max-rows")
    };
    // A fifth of all cubes have full coverage.
    assert!(warns("--keep coverage=8") && !warns("--keep coverage=8 --max-rows 10M"));
    assert!(warns("--p 0:1:0.005 --keep ones=12 --max-rows 9M"));
    assert!(!warns("--keep coverage=7") && !warns("--rows"));

    // An sd of 1.83 needs 334 keys.
    let foreseen = scratch.json("sample --order 5 --until-se 0.1 --dry-run");
    assert!((256..=512).contains(&foreseen["keys_per_point"].as_u64().unwrap()), "{foreseen}");
}

#[test]
fn a_rule_for_stopping_says_how_to_make_its_study_again() {
    for rule in ["--until-se 0.05", "--time 0.3s", "--time 1d --keys 777"] {
        let (scratch, sample) = (Scratch::new(), "sample --order 4:5 --flips 3,16");
        let report = scratch.ok(&format!("{sample} {rule} --out stopped"));
        let flags = report.split_once("again, use ").unwrap().1.split_once(" and no").unwrap().0;
        scratch.ok(&format!("{sample} {flags} --out again"));
        assert!(scratch.tables("stopped") == scratch.tables("again"), "{rule}");
        let rerun = scratch.run(&format!("{sample} {rule} --out stopped"));
        assert!(rerun.stderr.contains("finished already") && rerun.stdout == report, "{rerun:?}");
    }
    let scratch = Scratch::new();
    scratch.refused("sample --until-se 0", "no standard error");
    scratch.refused("sample --time 10", "give a unit");
    scratch.refused("sample --time 1m --seed 1 --shard 0/2", "--shard cannot go with --time");
}

#[test]
fn a_dry_run_checks_the_flags_and_writes_nothing() {
    let scratch = Scratch::new();
    let size = scratch.json("sample --order 5:7 --p 0.5,0.9 --keys 1T --dry-run");
    assert_eq!([&size["point_count"], &size["keys_per_point"]], [6, 1_000_000_000_000_u64]);
    // No CPU does 10^11 keys a second.
    assert!(size["estimated_seconds"].as_f64().unwrap() > 60.0, "{size}");
    scratch.refused("sample --order 13 --backend gpu --dry-run", "takes orders 2 to 12");
    assert!(scratch.names(".").is_empty());
}

#[test]
fn the_report_leads_to_the_key_of_highest_coverage() {
    let scratch = Scratch::new();
    for (folder, dice) in [("fair", ""), ("loaded", "--p 0.7 --block 2")] {
        let sample = format!("sample --order 6 --keys 500 --seed 3 {dice} --out {folder}");
        let report = scratch.ok(&sample);
        let command = report.lines().find_map(|line| line.strip_prefix("  starmaze ")).unwrap();
        scratch.write("best.txt", scratch.ok(command.strip_suffix(" > best.txt").unwrap()));
        let highest = &scratch.json(&sample)["points"][0]["measures"]["coverage"]["max"];
        assert_eq!(&scratch.json("inspect best.txt")["coverage"], highest);
    }
    assert!(
        !scratch.ok("sample --order 3 --keys 5 --base 3:1619 --out based").contains("best.txt")
    );
    scratch.refused("inspect fair", "it is a folder, not a key");
}
