//! `starmaze-puzzle`.

use std::io;

use starmaze_core::{Key, Measure, Order, Score};
use starmaze_puzzle::{
    CatalogueEntry, ExportError, Format, FoundKey, Inspection, KeyError, KeyReader, MazeError,
    NamedKey, Note, Phase, RandomWalk, Rules, Search, Spot, Starmaze, Way, catalogue, parse_key,
    read_key,
};

use crate::{Outcome, cube, order};

#[test]
fn names_of_keys() -> Outcome {
    for name in ["0110 0101 0011", "3:1619", "3:0x653", "starmaze:3", "rules:3,7,5"] {
        assert_eq!(parse_key(name)?, cube(), "{name}");
    }
    assert_eq!(parse_key("banana").unwrap_err().line(), None);
    let CatalogueEntry { key, description, .. } =
        catalogue().iter().find(|entry| entry.name == "starmaze").unwrap();
    assert_eq!(*key, parse_key("starmaze:9")?);
    assert!(!description.is_empty() && catalogue().len() >= 19);
    Ok(())
}

#[test]
fn files_of_keys() -> Outcome {
    let FoundKey { key, notes, .. } = read_key("My cube\n011001\n010011\n".as_bytes())?;
    assert_eq!((key, notes.len()), (cube(), 1));

    let mut reader = KeyReader::new("My keys\nName;Key\ncube;3:1619\nfruit;banana\n".as_bytes());
    let NamedKey { name, line, key, .. } = reader.next().unwrap()?;
    assert_eq!((name.as_str(), line, key), ("cube", 3, cube()));
    assert_eq!(reader.take_notes(), notes);
    assert_eq!(reader.next().unwrap().unwrap_err().line(), Some(4));
    assert!(reader.next().is_none());
    Ok(())
}

#[test]
fn formats() -> Outcome {
    for (format, name, start) in [
        (Format::Digits, "digits", "011001010011\n"),
        (Format::Hex, "hex", "3:0x653\n"),
        (Format::Decimal, "decimal", "3:1619\n"),
        (Format::Patterns, "patterns", "0\n3\n7\n4\n5\n6\n2\n1\n"),
        (Format::Edges, "edges", "1 0\n2 3\n4 5\n7 6\n"),
        (Format::Dot, "dot", "digraph"),
        (Format::Digraph6, "digraph6", "&G?HAQ?WP@A?G\n"),
    ] {
        assert_eq!((name.parse::<Format>()?, format.to_string()), (format, name.into()));
        let mut text = Vec::new();
        format.write(&cube(), &mut text)?;
        assert!(text.starts_with(start.as_bytes()), "{name}");
    }
    assert_eq!(Format::default(), Format::Digits);

    let unknown = "morse".parse::<Format>();
    assert!(matches!(unknown, Err(ExportError::UnknownFormat(name)) if name.contains("morse")));
    let large = Format::Digraph6.write(&Key::zeros(order(20)), io::sink());
    assert!(matches!(large, Err(ExportError::TooLarge { format: Format::Digraph6, .. })));
    assert!(matches!(Format::Hex.write(&cube(), &mut [0; 2][..]), Err(ExportError::Io(_))));
    Ok(())
}

#[test]
fn inspections() -> Outcome {
    let maze = Inspection::of(&parse_key("starmaze")?);
    assert_eq!((maze.order, maze.score[Measure::Components]), (order(9), 3));
    assert_eq!((maze.coverage_percent(), maze.cycles_percent()), (100.0, Some(20.0)));
    assert_eq!(maze.ones_by_cell, [128; 9]);
    assert_eq!(maze.corners_by_pattern, [1; 512]);
    assert_eq!(maze.corners_on_cycles, [4, 0, 112, 0, 280, 0, 112, 0, 4]);
    assert_eq!(maze.flips[0], [256, 0, 0, 0, 0, 256, 0, 256, 0]);
    assert_eq!(maze.rules.map(|rules| rules.rank()), Some(9));
    assert_eq!(Inspection::of(&parse_key("gray")?).cycles_by_pair[0][7], 64);

    let minimum = Inspection::of(&parse_key("minimum:3:1")?);
    assert_eq!((minimum.origin, minimum.is_minimum(), minimum.is_neutral()), (1, true, false));
    assert!(minimum.missing_patterns().eq([0, 2, 3, 4, 5, 7]));
    assert!(minimum.repeated_patterns().eq([(1, 4), (6, 4)]));
    Ok(())
}

#[test]
fn rules() -> Outcome {
    let rules = Rules::new(vec![3, 7, 5], 0)?;
    assert_eq!((rules.masks(), rules.origin(), rules.rank()), (&[3, 7, 5][..], 0, 3));
    assert_eq!((rules.key(), Rules::of(&cube())), (cube(), Some(rules)));
    assert_eq!(Rules::of(&parse_key("1000 0000 0000")?), None);
    Ok(())
}

#[test]
fn ways() -> Outcome {
    let Way { cells, corners, patterns, .. } =
        Way::shortest(&cube(), Spot::Pattern(4), Spot::Corner(1))?.unwrap();
    assert_eq!(cells, [3, 1, 2, 1, 3]);
    assert_eq!((corners, patterns), (vec![3, 7, 6, 4, 5, 1], vec![4, 1, 2, 5, 6, 3]));
    assert_eq!(Way::shortest(&cube(), Spot::Pattern(0), Spot::Corner(1))?, None);

    let key = parse_key("minimum:3:1")?;
    let refusal = |to| Way::shortest(&key, Spot::Pattern(1), to).unwrap_err();
    assert_eq!(refusal(Spot::Pattern(7)), MazeError::MissingPattern { pattern: 7, nearest: 6 });
    assert_eq!(refusal(Spot::Pattern(8)), MazeError::Pattern { pattern: 8, order: 3 });
    assert_eq!(refusal(Spot::Corner(8)), MazeError::Corner { corner: 8, order: 3 });
    Ok(())
}

#[test]
fn starmazes() -> Outcome {
    let maze = Starmaze::new(9)?;
    assert_eq!((maze.order(), maze.is_proper(), maze.rank(), maze.centre()), (9, true, 9, 5));
    assert_eq!(
        (maze.ring(), maze.start_and_goal()),
        (vec![4, 9, 2, 7, 6, 1, 8, 3], Some((16, 495)))
    );
    assert_eq!(maze.key(), Some(parse_key("starmaze")?));
    assert_eq!(Starmaze::of(&cube()), Some(Starmaze::new(3)?));

    let search = maze.search()?;
    assert_eq!((search.path.len(), search.reachable), (11, 511));
    assert_eq!(search.solutions_in_decimal(), "960");
    let phases = maze.seven_phase()?;
    assert!(phases.iter().all(|phase| !phase.action.is_empty()));
    assert_eq!(phases.map(|phase| phase.cells.len()), [1, 2, 3, 1, 1, 2, 1]);
    let RandomWalk { expected_moves, win_probability, .. } = maze.random_walk()?;
    assert_eq!(format!("{expected_moves:.2} {win_probability:.4}"), "2065.50 0.0892");

    let beyond = Starmaze::MAX_ORDER + 2;
    assert_eq!(Starmaze::new(beyond), Err(MazeError::Order(beyond)));
    assert_eq!(Starmaze::new(4), Err(MazeError::EvenOrder(4)));
    assert_eq!(Starmaze::new(7)?.seven_phase(), Err(MazeError::Improper(7)));
    let beyond = Starmaze::MAX_SEARCH_ORDER + 2;
    assert_eq!(Starmaze::new(beyond)?.search(), Err(MazeError::SearchOrder(beyond)));
    assert_eq!(Starmaze::new(101)?.random_walk(), Err(MazeError::WalkOrder(101)));
    Ok(())
}

mod types {
    use std::error::Error;
    use std::fmt::Debug;
    use std::fmt::Display;
    use std::fs::File;
    use std::hash::Hash;
    use std::iter::FusedIterator;
    use std::str::FromStr;

    use super::*;
    use crate::Plain;

    const _: fn(CatalogueEntry) -> &'static str = |it| it.name;
    const _: fn(CatalogueEntry) -> &'static str = |it| it.description;
    const _: fn(CatalogueEntry) -> Key = |it| it.key;
    implements!(CatalogueEntry: Plain + Clone + Debug + Eq);

    const _: fn() -> &'static [CatalogueEntry] = catalogue;

    const _: fn(&KeyError) -> Option<u64> = KeyError::line;
    implements!(KeyError: Send + Sync + Unpin + Error);

    const _: fn(String) -> ExportError = ExportError::UnknownFormat;
    const _: fn(Format, Order) -> ExportError =
        |format, order| ExportError::TooLarge { format, order };
    const _: fn(io::Error) -> ExportError = ExportError::Io;
    implements!(ExportError: Send + Sync + Unpin + Error + From<io::Error>);

    const _: Format = Format::Digits;
    const _: Format = Format::Hex;
    const _: Format = Format::Decimal;
    const _: Format = Format::Patterns;
    const _: Format = Format::Edges;
    const _: Format = Format::Dot;
    const _: Format = Format::Digraph6;
    const _: fn(Format, &Key, Vec<u8>) -> Result<(), ExportError> = Format::write;
    implements!(Format: Plain + Copy + Debug + Default + Eq + Hash + Display + FromStr<Err = ExportError>);

    const _: fn(FoundKey) -> Key = |it| it.key;
    const _: fn(FoundKey) -> Vec<Note> = |it| it.notes;
    implements!(FoundKey: Plain + Clone + Debug + Eq);

    const _: fn(File) -> KeyReader<File> = KeyReader::new;
    const _: fn(&mut KeyReader<File>) -> Vec<Note> = KeyReader::take_notes;
    implements!(KeyReader<File>: Send + Sync + Unpin + Iterator<Item = Result<NamedKey, KeyError>> + FusedIterator);

    const _: fn(NamedKey) -> String = |it| it.name;
    const _: fn(NamedKey) -> u64 = |it| it.line;
    const _: fn(NamedKey) -> Key = |it| it.key;
    implements!(NamedKey: Plain + Clone + Debug + Eq);

    implements!(Note: Plain + Clone + Debug + Eq + Display);

    const _: fn(Box<dyn io::Read>) -> Result<FoundKey, KeyError> = read_key;

    const _: fn(Inspection) -> Order = |it| it.order;
    const _: fn(Inspection) -> Score = |it| it.score;
    const _: fn(Inspection) -> u32 = |it| it.origin;
    const _: fn(Inspection) -> Vec<u32> = |it| it.ones_by_cell;
    const _: fn(Inspection) -> Vec<Vec<u32>> = |it| it.cycles_by_pair;
    const _: fn(Inspection) -> Vec<u32> = |it| it.corners_on_cycles;
    const _: fn(Inspection) -> Vec<u32> = |it| it.corners_by_pattern;
    const _: fn(Inspection) -> Vec<Vec<u32>> = |it| it.flips;
    const _: fn(Inspection) -> Option<Rules> = |it| it.rules;
    const _: fn(&Key) -> Inspection = Inspection::of;
    const _: fn(&Inspection) -> f64 = Inspection::coverage_percent;
    const _: fn(&Inspection) -> Option<f64> = Inspection::cycles_percent;
    const _: fn(&Inspection) -> Option<u32> = |it| Inspection::missing_patterns(it).next();
    const _: fn(&Inspection) -> Option<(u32, u32)> = |it| Inspection::repeated_patterns(it).next();
    const _: fn(&Inspection) -> bool = Inspection::is_neutral;
    const _: fn(&Inspection) -> bool = Inspection::is_minimum;
    implements!(Inspection: Plain + Clone + Debug + Eq);

    const _: fn(u32) -> MazeError = MazeError::Order;
    const _: fn(u32) -> MazeError = MazeError::EvenOrder;
    const _: fn(u32) -> MazeError = MazeError::Improper;
    const _: fn(u32) -> MazeError = MazeError::BrokenMethod;
    const _: fn(u32) -> MazeError = MazeError::SearchOrder;
    const _: fn(u32) -> MazeError = MazeError::WalkOrder;
    const _: fn(u32) -> MazeError = MazeError::Unsolved;
    const _: fn(u32, u32) -> MazeError = |corner, order| MazeError::Corner { corner, order };
    const _: fn(u32, u32) -> MazeError = |pattern, order| MazeError::Pattern { pattern, order };
    const _: fn(u32, u32) -> MazeError =
        |pattern, nearest| MazeError::MissingPattern { pattern, nearest };
    const _: fn(u32, u32) -> MazeError = |cell, order| MazeError::Cell { cell, order };
    const _: fn(u32, u32) -> MazeError = |cell, pattern| MazeError::ClosedCell { cell, pattern };
    const _: MazeError = MazeError::InSink;
    implements!(MazeError: Plain + Clone + Eq + Error);

    const _: fn(Phase) -> &'static str = |it| it.action;
    const _: fn(Phase) -> Vec<u32> = |it| it.cells;
    implements!(Phase: Plain + Clone + Debug + Eq);

    const _: fn(RandomWalk) -> f64 = |it| it.expected_moves;
    const _: fn(RandomWalk) -> f64 = |it| it.win_probability;
    implements!(RandomWalk: Plain + Copy + Debug + PartialEq);

    const _: fn(Search) -> Vec<u32> = |it| it.path;
    const _: fn(Search) -> u64 = |it| it.reachable;
    const _: fn(&Search) -> String = Search::solutions_in_decimal;
    implements!(Search: Plain + Clone + Debug + Eq);

    const _: fn(Starmaze) -> Result<RandomWalk, MazeError> = Starmaze::random_walk;
    const _: u32 = Starmaze::MAX_SEARCH_ORDER;
    const _: fn(Starmaze) -> Result<Search, MazeError> = Starmaze::search;
    const _: fn(Starmaze) -> Result<[Phase; 7], MazeError> = Starmaze::seven_phase;
    const _: u32 = Starmaze::MAX_ORDER;
    const _: fn(u32) -> Result<Starmaze, MazeError> = Starmaze::new;
    const _: fn(&Key) -> Option<Starmaze> = Starmaze::of;
    const _: fn(Starmaze) -> u32 = Starmaze::order;
    const _: fn(Starmaze) -> bool = Starmaze::is_proper;
    const _: fn(Starmaze) -> Vec<u32> = Starmaze::ring;
    const _: fn(Starmaze) -> u32 = Starmaze::centre;
    const _: fn(Starmaze) -> u32 = Starmaze::rank;
    const _: fn(Starmaze) -> Option<Key> = Starmaze::key;
    const _: fn(Starmaze) -> Option<(u32, u32)> = Starmaze::start_and_goal;
    implements!(Starmaze: Plain + Copy + Debug + Eq);

    const _: fn(&str) -> Result<Key, KeyError> = parse_key;

    const _: fn(Vec<u32>, u32) -> Result<Rules, KeyError> = Rules::new;
    const _: fn(&Key) -> Option<Rules> = Rules::of;
    const _: fn(&Rules) -> Key = Rules::key;
    const _: fn(&Rules) -> &[u32] = Rules::masks;
    const _: fn(&Rules) -> u32 = Rules::origin;
    const _: fn(&Rules) -> u32 = Rules::rank;
    implements!(Rules: Plain + Clone + Debug + Eq);

    const _: fn(u32) -> Spot = Spot::Pattern;
    const _: fn(u32) -> Spot = Spot::Corner;
    const _: fn(Spot) -> u32 = |(Spot::Pattern(number) | Spot::Corner(number))| number;
    implements!(Spot: Plain + Copy + Debug + Eq);

    const _: fn(Way) -> Vec<u32> = |it| it.cells;
    const _: fn(Way) -> Vec<u32> = |it| it.corners;
    const _: fn(Way) -> Vec<u32> = |it| it.patterns;
    const _: fn(&Key, Spot, Spot) -> Result<Option<Way>, MazeError> = Way::shortest;
    implements!(Way: Plain + Clone + Debug + Eq);
}
