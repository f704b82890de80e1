//! Plays on a screen in memory, by the keys and clicks that a terminal would send.

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Rect;
use starmaze_puzzle::maps::Map;
use starmaze_puzzle::{Game, Spot, parse_key};

use super::controls::{Controls, Ending, Target};
use super::layout::Arrangement;
use super::playthrough::Playthrough;
use super::screen;

struct Player {
    playthrough: Playthrough,
    arrangement: Arrangement,
    controls: Controls,
    area: Rect,
}

impl Player {
    fn new(name: &str, width: u16, height: u16) -> Self {
        let is_chess = name == "chess";
        let key = parse_key(if is_chess { "starmaze:5" } else { name }).unwrap();
        Self {
            playthrough: Playthrough::new(
                Game::new(&key, None, None).unwrap(),
                is_chess.then(Map::chess),
            ),
            arrangement: Arrangement::of(&key),
            controls: Controls::default(),
            area: Rect::new(0, 0, width, height),
        }
    }

    fn draw(&self) -> (Buffer, Vec<Target>) {
        let mut screen = Buffer::empty(self.area);
        let targets =
            screen::draw(&self.playthrough, &self.arrangement, &self.controls, &mut screen);
        (screen, targets)
    }

    fn lines(&self) -> Vec<String> {
        let screen = self.draw().0;
        let rows = screen.content.chunks(self.area.width.into());
        rows.map(|row| row.iter().map(|cell| cell.symbol()).collect()).collect()
    }

    #[track_caller]
    fn sees(&self, text: &str) {
        let screen = self.lines().join("\n");
        assert!(screen.contains(text), "no '{text}' in\n{screen}");
    }

    fn send(&mut self, event: Event) -> Option<Ending> {
        self.controls.handle(&event, &self.draw().1, &mut self.playthrough)
    }

    fn press(&mut self, code: KeyCode) -> Option<Ending> {
        self.send(Event::Key(code.into()))
    }

    fn types(&mut self, text: &str) {
        for c in text.chars() {
            assert_eq!(self.press(if c == '\n' { KeyCode::Enter } else { KeyCode::Char(c) }), None);
        }
    }

    /// Clicks where `text` shows, away from the heading and the chessboard's rank numbers.
    fn click(&mut self, text: &str) -> Option<Ending> {
        let left = self.draw().1.iter().map(|(area, _)| usize::from(area.x)).min().unwrap();
        let find = |(row, line): (u16, &String)| {
            let mut columns = line.match_indices(text).map(|(at, _)| line[..at].chars().count());
            Some((row, columns.find(|&column| column >= left)?))
        };
        let (row, column) = (0..).zip(&self.lines()).skip(2).find_map(find).unwrap();
        let (kind, modifiers) = (MouseEventKind::Down(MouseButton::Left), KeyModifiers::NONE);
        self.send(Event::Mouse(MouseEvent { kind, column: column as u16, row, modifiers }))
    }

    fn path(&self) -> Vec<u32> {
        self.playthrough.game.way().cells
    }
}

#[test]
fn the_classic_maze_is_a_lo_shu_of_circles_and_squares() {
    let mut player = Player::new("starmaze", 40, 8);
    // The start is corner 341, whose odd cells are 1s.
    for row in ["○ 4  □ 9  ○ 2", "□ 3  ■ 5  □ 7", "○ 8  □ 1  ○ 6"] {
        player.sees(row);
    }
    player.types("5");
    for row in ["○ 4  ■ 9  ○ 2", "■ 3  ○ 5  ■ 7", "○ 8  ■ 1  ○ 6", "Moves: 1"] {
        player.sees(row);
    }
}

#[test]
fn the_patterns_seen_count_once_and_outlast_an_undo() {
    let mut player = Player::new("starmaze", 80, 24);
    player.sees("Seen: 1 of 512 patterns");
    player.types("51uur5");
    player.sees("Seen: 3 of 512 patterns");
    player.area = Rect::new(0, 0, 24, 8);
    player.sees("Seen: 3/512");
}

#[test]
fn hints_and_enter_win_in_the_fewest_moves() {
    for (name, moves) in [("starmaze", 11), ("starmaze:13", 9), ("chess", 7)] {
        let mut player = Player::new(name, 80, 24);
        player.types(&"h\n".repeat(moves));
        player.sees(&format!("Goal! You took {moves} moves, the fewest possible."));
    }
}

#[test]
fn clicks_play_the_console_and_the_board() {
    for name in ["starmaze:5", "chess"] {
        let mut player = Player::new(name, 80, 24);
        for cell in ["5", "2", "4"] {
            player.click(cell);
        }
        player.sees("pit");
        player.click("[u]ndo");
        assert_eq!(player.path(), [5, 2]);
        player.click("[r]estart");
        assert!(player.path().is_empty());
        assert_eq!(player.click("[q]uit"), Some(Ending::Quit));
    }
}

#[test]
fn illegal_moves_are_explained_and_not_made() {
    let mut player = Player::new("starmaze", 80, 24);
    player.types("1");
    player.sees("cell 1 is closed; choose an open one: 5");
    player.types("u");
    player.sees("no move to undo");

    let mut player = Player::new("chess", 80, 24);
    player.click("♥");
    player.sees("the king cannot go there");
    assert!(player.path().is_empty());
}

#[test]
fn cells_above_nine_take_two_digits() {
    let mut player = Player::new("starmaze:13", 80, 24);
    player.types("1321\n");
    assert_eq!(player.path(), [13, 2, 1]);
    player.types("1");
    assert_eq!(player.press(KeyCode::Esc), None);
    player.types("19");
    player.sees("there is no cell 19");
}

#[test]
fn arrows_go_round_the_open_cells() {
    let mut player = Player::new("starmaze", 80, 24);
    player.types("5");
    let selections = [KeyCode::Right, KeyCode::Right, KeyCode::Left, KeyCode::Left].map(|code| {
        player.press(code);
        player.controls.selected.unwrap()
    });
    assert_eq!(selections, [1, 3, 1, 9]);
    player.sees(">9");
    let interrupt = KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL);
    assert_eq!(player.send(Event::Key(interrupt)), Some(Ending::Interrupted));
}

#[test]
fn at_any_size_the_targets_are_on_the_screen_and_apart() {
    let keys =
        [("1", 1), ("starmaze:3", 3), ("starmaze", 9), ("starmaze:13", 13), ("neutral:14:1", 14)];
    for (name, cells) in keys.into_iter().chain([("chess", 64)]) {
        let mut player = Player::new(name, 0, 0);
        for width in [0, 1, 3, 4, 5, 17, 18, 30, 41, 80, 200] {
            for height in [0, 1, 3, 4, 7, 12, 13, 16, 24, 60] {
                player.area = Rect::new(0, 0, width, height);
                let targets = player.draw().1;
                let areas: Vec<_> =
                    targets.iter().map(|target| target.0).filter(|area| !area.is_empty()).collect();
                for (i, &area) in areas.iter().enumerate() {
                    assert_eq!(area.intersection(player.area), area, "{name} in {width}x{height}");
                    assert!(
                        !areas[..i].iter().any(|other| other.intersects(area)),
                        "{name} in {width}x{height}"
                    );
                }
                if width >= 30 && height >= 13 {
                    assert_eq!(areas.len(), cells + 4, "{name} in {width}x{height}");
                }
            }
        }
    }
}

#[test]
fn a_low_window_shows_the_task_when_idle() {
    let mut player = Player::new("gray", 80, 14);
    let game = Game::new(&parse_key("gray").unwrap(), None, Some(Spot::Pattern(3)));
    player.playthrough = Playthrough::new(game.unwrap(), None);
    player.sees("Goal: open only 1 2.");
    player.area = Rect::new(0, 0, 14, 6);
    player.sees("Open only 1 2");
}

#[test]
fn small_windows_get_short_forms() {
    for (width, height) in [(14, 6), (20, 7)] {
        let mut player = Player::new("starmaze", width, height);
        player.sees("Open all but 5");
        for (typed, text) in
            [("u", "no move yet"), ("1", "1 is closed"), ("0", "no cell 0"), ("h", "Hint: cell 5")]
        {
            player.types(typed);
            player.sees(text);
        }
        player.types(&"h\n".repeat(11));
        player.sees("Goal! 11 moves");
    }
    let mut player = Player::new("chess", 18, 13);
    player.sees("Lead ♚ to a ♥");
    player.sees("a ✹.");
    player.types("524");
    player.sees("restart.");
}
