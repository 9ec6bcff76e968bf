//! The last lines of the players' window, which are the only ones that a player reads. They end
//! with the files that need the player, each with one plain sentence and the next step.

use std::path::{Path, PathBuf};

use ngf2sgf::Options;

use crate::cli::diagnostic::{Severity, counted};
use crate::cli::find::passed_over::{MISNAMED, PassedOver};
use crate::cli::find::{Input, holds_a_record};
use crate::cli::output::decide::Status;
use crate::cli::paths::{format_of, printable};
use crate::cli::report::Tally;
use crate::cli::report::rows::InputSummary;

/// With more than this, the first would scroll out of the window.
const MOST_NAMED: usize = 8;
const DOWNLOAD: &str = "Download the game again, and drag it here again.";
const RENAME: &str = "Rename the SGF file, and drag the game here again.";

#[derive(Default)]
pub struct Closing {
    /// The sentences about games that have failed, or whose SGF file is out of date.
    stuck: Vec<String>,
    /// Those about games that were converted as far as they go.
    cut_short: Vec<String>,
    already_there: u64,
    /// Whether any input had a game in it, or had the name of one.
    has_met_game: bool,
}

impl Closing {
    pub fn add(&mut self, input: &Input, ended: &InputSummary) {
        self.has_met_game |= ended.games > 0 || format_of(&input.path).is_some();
        let codes = || ended.diagnostics.iter().map(|it| it.code);
        let is_cut = codes().any(|it| ["move-count", "cut-move", "cut-comment"].contains(&it));
        let error = ended.diagnostics.iter().find(|it| it.severity == Severity::Error);
        let trouble = error.map(|it| it.code).or(codes().find(|it| it.starts_with("output-")));
        let sentence = |code| sentence_on(code, &input.path);
        match (trouble, ended.status) {
            // The SGF file has what this download lacks.
            (Some("output-exists"), _) if is_cut => self.stuck.push(sentence("cut-move")),
            (Some(code), _) => self.stuck.push(sentence(code)),
            (None, Status::Unchanged | Status::Skipped) => self.already_there += 1,
            (None, _) => self.cut_short.extend(is_cut.then(|| sentence("cut-move"))),
        }
    }

    pub fn words(self, tally: &Tally, passed_over: &PassedOver) -> String {
        let unopened = Vec::from_iter(passed_over.files.iter().filter_map(sentence_on_unopened));
        if !self.has_met_game && unopened.is_empty() {
            return "\nNo game was found. Drag your games, or their folder, onto this program."
                .into();
        }
        let mut words =
            if self.has_met_game { self.counts(tally) } else { "\nNo game was found.".into() };
        let needs = [self.stuck, unopened, self.cut_short].concat();
        if !needs.is_empty() {
            words += &format!("\n{} you:", counting(needs.len() as u64, "file", ["needs", "need"]));
        }
        words.extend(needs.iter().take(MOST_NAMED).map(|sentence| format!("\n* {sentence}")));
        if let Some(more @ 1..) = needs.len().checked_sub(MOST_NAMED) {
            words += &counting(more as u64, "more file", ["needs", "need"]);
            words += " you too.";
        }
        words
    }

    fn counts(&self, tally: &Tally) -> String {
        let [new, replaced, failed] =
            [Status::Ok, Status::Replaced, Status::Failed].map(|it| tally.of(it));
        let mut words = counting(new.games, "game", ["is", "are"]) + " new.";
        words += &(counting(replaced.games, "game", ["was", "were"]) + " brought up to date.");
        if failed.inputs > 0 {
            words += &(counting(failed.inputs, "file", ["has", "have"]) + " failed.");
        }
        if self.already_there > 0 {
            words +=
                &(counting(self.already_there, "SGF file", ["was", "were"]) + " already there.");
        }
        if tally.inputs() > failed.inputs {
            words += "\nThe SGF files are next to the games.";
        }
        words
    }
}

/// The start of a line, such as `2 games are`.
fn counting(count: u64, noun: &str, [one, many]: [&str; 2]) -> String {
    format!("\n{} {}", counted(count, noun), if count == 1 { one } else { many })
}

/// What is wrong with a game that has drawn this code, and the next step.
fn sentence_on(code: &str, input: &Path) -> String {
    const CLOSE: &str = "Close any program that has it open, and drag the game here again.";
    let output = input.with_extension("sgf");
    let (game, sgf) = (printable(input), printable(&output));
    match code {
        "cut-move" => format!("{game} seems to be cut short. {DOWNLOAD}"),
        "read-failed" => format!("{game} cannot be opened. {CLOSE}"),
        "output-unreadable" => format!("{sgf} cannot be opened. {CLOSE}"),
        "write-failed" => format!(
            "{sgf} cannot be saved. Close it if it is open, or copy the game to a folder of your \
             own, and drag the game here again."
        ),
        "output-collision" | "output-protected" => format!(
            "{game} needs the name {sgf}, which is taken. Rename {game}, and drag it here again."
        ),
        "output-exists" => {
            format!(
                "{sgf} is kept, because it is another game or has something that {game} lacks. {RENAME}"
            )
        }
        "output-outdated" if !output.is_symlink() => format!(
            "{sgf} is out of date, but is read-only. Right-click it, choose Properties, untick \
             Read-only, and drag the game here again."
        ),
        "output-outdated" | "output-edited" => {
            format!("{sgf} is kept as you left it, but the game has gone on since. {RENAME}")
        }
        _ => format!("{game} is damaged, or is not a game record. {DOWNLOAD}"),
    }
}

/// The same for a file that was passed over. `None` if it seems that the step has been taken.
fn sentence_on_unopened((kind, path): &(&str, PathBuf)) -> Option<String> {
    let is_a_game = || holds_a_record(path, &Options::default()).unwrap_or(false);
    let step = match *kind {
        MISNAMED if !path.with_extension("sgf").exists() && is_a_game() => {
            "is a game, but its name does not end in .ngf or .gib. Drag that file itself"
        }
        _ if !kind.ends_with("archive") || path.with_extension("").exists() => return None,
        "ZIP archive" => {
            "is a zip file. Right-click it, choose Extract All, and drag the new folder"
        }
        _ => "is an archive. Extract it into a folder of the same name, and drag that folder",
    };
    Some(format!("{} {step} here.", printable(path)))
}
