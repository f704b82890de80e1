//! The library, as a program with one dependency uses it.

use std::fmt::Debug;

use starmaze::*;

fn order(dimensions: u32) -> Order {
    Order::new(dimensions).unwrap()
}

fn plan() -> Plan {
    let mut plan = Plan::default();
    plan.orders = vec![order(1), order(5)];
    plan.probabilities = [0.5, 0.8].map(|p| Probability::new(p).unwrap()).into();
    (plan.keys, plan.seed) = (20_000, Some(4));
    plan.rows = Some("coverage>=26".parse().unwrap());
    plan
}

fn tallies(study: &Study) -> Vec<&Tally> {
    study.points().iter().map(Point::tally).collect()
}

#[derive(Default)]
struct Stopper {
    reports: Vec<(u128, u128)>,
    stops_after: Option<usize>,
}

impl Watcher for Stopper {
    fn progress(&mut self, done: u128, total: u128) {
        self.reports.push((done, total));
    }

    fn should_stop(&mut self) -> bool {
        self.stops_after.is_some_and(|reports| self.reports.len() >= reports)
    }
}

fn stopper(reports: usize) -> Stopper {
    Stopper { stops_after: Some(reports), ..Stopper::default() }
}

#[test]
fn a_sample_in_memory_has_the_counts_and_rows_of_one_in_a_folder() {
    let (folder, in_memory) = (tempfile::tempdir().unwrap(), sample(&plan()).unwrap());
    let options = Options::new().backend(Backend::Reference).out(folder.path());
    let in_folder = options.sample(&plan()).unwrap();
    assert!(tallies(&in_memory) == tallies(&open(&folder).unwrap()));
    assert_eq!((in_memory.rows(), in_memory.keys()), (in_folder.rows(), 80_000));

    let line = |point: &Point, (index, score): (u64, Score)| {
        let [coverage, cycles] = [Measure::Coverage, Measure::Cycles].map(|of| score[of]);
        let key = in_memory.dice(point).unwrap().key(index);
        format!("{},{},{index},{coverage},{cycles},{key}", point.order(), point.p())
    };
    let points = in_memory.points().iter();
    let rows: Vec<_> = points.flat_map(|at| at.rows().map(move |row| line(at, row))).collect();
    let written = std::fs::read_to_string(folder.path().join("keys.csv")).unwrap();
    assert!(rows.len() > 100 && written.lines().skip(1).eq(&rows));
}

#[test]
fn rows_in_memory_keep_to_their_limit() {
    let mut plan = plan();
    plan.max_rows = 10;
    assert!(matches!(sample(&plan), Err(Error::RowLimit(10))));
    plan.rows = Some(Filter::EVERY_KEY);
    assert_refused(sample(&plan), RefusalKind::TooLarge, "raise `max_rows`");
    plan.max_rows = 80_000;
    assert_eq!(sample(&plan).unwrap().points()[3].rows().len(), 20_000);
}

#[test]
fn keys_of_mixed_orders_are_scored_in_place_as_the_reference_scores_them() {
    let key = |at: u64| Dice::new(order(1 + at as u32 % 11), Probability::FAIR, 1).key(at);
    let keys: Vec<_> = (0..200).map(key).collect();
    let expected: Vec<_> = keys.iter().map(|key| Score::of(key, Measures::ALL)).collect();
    assert_eq!(score(&keys, Measures::ALL).unwrap(), expected);
    assert_eq!(score(&[], Measures::PLAIN).unwrap(), []);
}

#[test]
fn many_keys_are_scored_in_batches_between_which_a_watcher_can_stop() {
    let mut keys = vec![Key::zeros(order(12)); 6000];
    keys.push(parse_key("minimum:12:5").unwrap());
    let mut watcher = Stopper::default();
    let scores = Options::new().watcher(&mut watcher).score(&keys, Measures::PLAIN).unwrap();
    assert_eq!([5999, 6000].map(|at| scores[at][Measure::Coverage]), [4096, 2]);
    assert!(watcher.reports.len() > 2 && watcher.reports.last() == Some(&(6001, 6001)));
    let stopped = Options::new().watcher(&mut stopper(2)).score(&keys, Measures::PLAIN);
    assert!(matches!(stopped, Err(Error::Interrupted)));
}

#[test]
fn a_stopped_sample_resumes_from_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let run = |watcher| Options::new().out(folder.path()).watcher(watcher).sample(&plan());
    let (mut first, mut second) = (stopper(2), Stopper::default());
    assert!(matches!(run(&mut first), Err(Error::Interrupted)));
    assert!(matches!(open(&folder), Err(Error::Unfinished { .. })));
    let study = run(&mut second).unwrap();
    assert!(first.reports[1].0 > 0 && second.reports[0] == first.reports[1]);
    assert!(tallies(&study) == tallies(&Options::new().recompute(&folder).unwrap()));
}

#[test]
fn a_census_and_a_walk_need_no_folder_and_give_the_same_with_one() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let cubes = census(&[order(3)], Measures::PLAIN).unwrap();
    assert_eq!(cubes.points()[0].tally().histogram(Measure::Coverage)[&8], 816);
    Options::new().out(folders[0].path()).census(&[order(3)], Measures::PLAIN).unwrap();
    assert!(tallies(&cubes) == tallies(&verify(&folders[0]).unwrap()));

    let mut plan = TailsPlan::new(order(3), Budget::Steps(1_000_000));
    plan.seed = Some(1);
    let full = tails(&plan).unwrap().status(8);
    assert!((10f64.powf(full.log10_probability().unwrap()) - 816.0 / 4096.0).abs() < 0.01);
    Options::new().threads(1).out(folders[1].path()).tails(&plan).unwrap();
    assert_eq!(open_tails(&folders[1]).unwrap().status(8), full);
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, kind: RefusalKind, words: &str) {
    let Err(Error::Refused(refusal)) = result else { panic!("{result:?}") };
    let message = refusal.to_string();
    assert!(refusal.kind() == kind && message.contains(words), "{refusal:?}");
    assert!(!message.contains("--") && !message.contains('\0'), "{message}");
}

#[test]
fn refusals_have_kinds_and_name_fields_and_not_flags() {
    use RefusalKind::*;
    let scratch = tempfile::tempdir().unwrap();
    let at = |name: &str| scratch.path().join(name);
    let into = |name: &str, change: fn(&mut Plan)| {
        let mut plan = plan();
        plan.keys = 100;
        change(&mut plan);
        Options::new().out(at(name)).sample(&plan)
    };
    let shard = |plan: &mut Plan| plan.shard = Some(Shard { index: 0, count: 3 });
    into("study", |_| {}).unwrap();
    into("shard", shard).unwrap();

    assert_refused(into("study", |plan| plan.seed = Some(5)), OtherStudy, "use another `out`");
    assert_refused(into("study", |plan| plan.keys = 99), AlreadyLarger, "use `keys` 100 or more");
    assert_refused(into("study/run.json", |_| {}), Unwritable, "it is a file");
    std::fs::write(at("joint.csv"), "mine").unwrap();
    assert_refused(into("", |_| {}), ForeignFile, "holds joint.csv");
    assert_refused(into("new", |plan| plan.orders.clear()), BadPlan, "1 to 10001 points");
    assert_refused(open(at("absent")), NoStudy, "it has no run.json");
    assert_refused(open_tails(at("study")), OtherStudy, "belongs to a sample");
    assert_refused(census(&[order(5)], Measures::PLAIN), TooLarge, "use `sample` for the bulk");
    let merge = |parts: &[&str]| {
        Options::new().out(at("sum")).merge(&parts.iter().map(|part| at(part)).collect::<Vec<_>>())
    };
    assert_refused(merge(&["shard"]), MissingParts, "with `shard` 1/3");
    assert_refused(merge(&["shard", "study"]), Overlap, "both have index 0");
    assert_refused(Options::new().merge(&[at("study")]), BadPlan, "name one with `out`");
    let mut walk = TailsPlan::new(order(4), Budget::Steps(1));
    (walk.min, walk.max) = (Some(9), Some(8));
    assert_refused(tails(&walk), BadPlan, "`min` 9 is above `max` 8");
}

#[test]
fn a_back_end_that_cannot_do_the_work_says_so_before_a_folder_is_made() {
    let scratch = tempfile::tempdir().unwrap();
    let on = |options: Options| options.out(scratch.path().join("study")).sample(&plan());
    assert_refused(on(Options::new().threads(0)), RefusalKind::BadPlan, "0 threads");
    let on_gpu = on(Options::new().backend(Backend::Gpu));
    if cfg!(feature = "gpu") {
        assert!(matches!(on_gpu, Err(Error::Engine(EngineError::Order { .. }))));
    } else {
        assert_refused(on_gpu, RefusalKind::BadPlan, "the `gpu` feature");
    }
    assert!(!scratch.path().join("study").exists());
}
