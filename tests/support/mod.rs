//! Builds NGF and GIB for tests, and reads SGF back with sgf-parse.

// Each test binary uses only part of this module.
#![allow(dead_code, unused_imports)]

mod gib;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

pub use gib::{Gib, gib, gib_of};
use sgf_parse::SgfProp;
use sgf_parse::go::{Move, Prop};

// The line numbers of an NGF header, counted from 1.
pub const EVENT: usize = 1;
pub const SIZE: usize = 2;
pub const WHITE: usize = 3;
pub const BLACK: usize = 4;
pub const PLACE: usize = 5;
pub const HANDICAP: usize = 6;
pub const BYOYOMI: usize = 7;
pub const KOMI: usize = 8;
pub const DATE: usize = 9;
pub const MAIN_TIME: usize = 10;
pub const RESULT: usize = 11;
pub const COUNT: usize = 12;

pub const MOVES: &str = "Bcg Wgc Bgg Wcc Bee";

/// The lines of a record.
#[derive(Clone, Debug)]
pub struct Ngf {
    pub lines: Vec<String>,
}

/// Returns a valid record with moves such as `Bcg Wgc B`, where a bare colour is a pass.
pub fn ngf_of(moves: &str) -> Ngf {
    let header = "Club night|19|kestrel     4D*|marten      3D|www.example.org|0|0|6|20190412 [20:15]|10|Black wins by resign!";
    let mut lines: Vec<String> = header.split('|').map(String::from).collect();
    lines.push(moves.split_whitespace().count().to_string());
    for (number, played) in (1..).zip(moves.split_whitespace()) {
        let letter = |index: usize| char::from(b'A' + (index % 26) as u8);
        let place = |at| played.as_bytes().get(at).map_or('A', |c| letter((c - b'a' + 1).into()));
        let high = letter(number / 26);
        let low = letter(number);
        let color = &played[..1];
        let x = place(1);
        let y = place(2);
        lines.push(format!("PM{high}{low}{color}{x}{y}{y}{x}"));
    }
    Ngf { lines }
}

pub fn ngf() -> Ngf {
    ngf_of(MOVES)
}

impl Ngf {
    /// Replaces line number `line`, counted from 1.
    pub fn with(mut self, line: usize, text: impl Display) -> Self {
        self.lines[line - 1] = text.to_string();
        self
    }

    pub fn without(mut self, line: usize) -> Self {
        self.lines.remove(line - 1);
        self
    }

    /// Inserts `text` so that it becomes line number `line`, counted from 1.
    pub fn insert(mut self, line: usize, text: &str) -> Self {
        self.lines.insert(line - 1, text.into());
        self
    }

    pub fn take_lines(mut self, lines: usize) -> Self {
        self.lines.truncate(lines);
        self
    }

    /// Removes the header, which leaves the moves.
    pub fn without_header(mut self) -> Self {
        self.lines.drain(..COUNT);
        self
    }

    /// Converts the record to the `GI` dialect, and appends `tail`.
    pub fn gi(self, tail: &[&str]) -> Self {
        let order = [EVENT, WHITE, BLACK, 0, 0, DATE, SIZE, HANDICAP, BYOYOMI, KOMI, COUNT];
        let header =
            order.map(|line| format!("GI{}", if line == 0 { "" } else { &self.lines[line - 1] }));
        let tail = tail.iter().map(ToString::to_string);
        let moves = self.without_header().lines;
        Self { lines: header.into_iter().chain(moves).chain(tail).collect() }
    }

    pub fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }
}

pub fn encode(text: &str, label: &str) -> Vec<u8> {
    match label {
        "utf-16le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => {
            let (bytes, _, lost) =
                encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text);
            assert!(!lost, "{label} cannot hold {text:?}");
            bytes.into()
        }
    }
}

/// A game as sgf-parse sees it.
#[derive(Debug, Default, PartialEq)]
pub struct Game {
    pub root: BTreeMap<String, String>,
    pub moves: String,
    pub comments: BTreeMap<usize, String>,
}

impl Game {
    pub fn get(&self, id: &str) -> Option<&str> {
        self.root.get(id).map(String::as_str)
    }
}

/// Parses an SGF collection. Panics unless sgf-parse finds every game valid.
pub fn read_sgf(sgf: &str) -> Vec<Game> {
    let name = |point: &sgf_parse::go::Point| {
        String::from_utf8(vec![b'a' + point.x, b'a' + point.y]).unwrap()
    };
    let read_game = |tree: &sgf_parse::SgfNode<Prop>| {
        tree.validate().unwrap();
        let mut game = Game::default();
        let mut moves = Vec::new();
        for (number, node) in tree.main_variation().enumerate() {
            for property in node.properties() {
                let id = property.identifier();
                let value = match property {
                    Prop::Unknown(..) | Prop::Invalid(..) => panic!("{property:?} in {sgf}"),
                    Prop::B(Move::Move(point)) | Prop::W(Move::Move(point)) => name(point),
                    Prop::SZ((width, height)) if width == height => width.to_string(),
                    Prop::AB(points) => {
                        sorted(&points.iter().map(name).collect::<Vec<_>>().join(" "))
                    }
                    _ => unescape(&property.to_string()[id.len()..]),
                };
                match id.as_str() {
                    "B" | "W" => moves.push(id + &value),
                    "C" => assert!(game.comments.insert(number, value).is_none()),
                    _ => {
                        assert!(number == 0 && !value.is_empty());
                        assert!(game.root.insert(id, value).is_none());
                    }
                }
            }
        }
        Game { moves: moves.join(" "), ..game }
    };
    sgf_parse::go::parse(sgf).unwrap().iter().map(read_game).collect()
}

fn unescape(bracketed: &str) -> String {
    let mut chars = bracketed[1..bracketed.len() - 1].chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) }))
        .collect()
}

pub fn sorted(words: &str) -> String {
    let mut words: Vec<_> = words.split(' ').collect();
    words.sort_unstable();
    words.join(" ")
}

/// Returns the NGF and GIB files in a subdirectory of `fixtures`, sorted.
pub fn fixtures(folder: &str) -> Vec<PathBuf> {
    let entries =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "ngf" || extension == "gib")
    });
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// Returns the SGF stored beside a fixture, with the current version in its `AP`.
pub fn expected_sgf(fixture: &Path) -> String {
    let stored = std::fs::read_to_string(fixture.with_extension("sgf")).unwrap();
    stored.replace("AP[ngf2sgf:0.3.0+", concat!("AP[ngf2sgf:", env!("CARGO_PKG_VERSION"), "+"))
}

/// Reads a file in `fixtures/released`, which has inputs and the SGF that earlier releases wrote
/// for them.
pub fn released_fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/released").join(name))
        .unwrap()
}

/// Replaces the version in each `AP` with another one, and keeps the checksum.
pub fn with_other_version(sgf: &str) -> String {
    sgf.replace(concat!("ngf2sgf:", env!("CARGO_PKG_VERSION")), "ngf2sgf:9.9.9")
}

/// Returns the SGF with at most one byte removed and one added, or `None` if the edit is within an
/// `AP` or changes only a line ending.
pub fn with_byte_edited(
    sgf: &str,
    at: usize,
    removed: usize,
    added: Option<u8>,
) -> Option<Vec<u8>> {
    let is_in_ap = sgf
        .match_indices("AP[ngf2sgf:")
        .any(|(start, _)| (start..=start + sgf[start..].find(']').unwrap()).contains(&at));
    let mut bytes = Vec::from(sgf);
    bytes.splice(at..sgf.len().min(at + removed), added);
    let with_lf = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    (!is_in_ap && with_lf != sgf && with_lf != sgf.trim_end()).then_some(bytes)
}
