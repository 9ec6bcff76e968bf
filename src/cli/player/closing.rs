//! The last lines of the players' window, which are the only ones that a player reads. They end
//! with the files that need the player, each with one plain sentence and the next step.

use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};

use ngf2sgf::{ErrorKind, Printable};

use super::sentences::{Language, Sentence};
use super::window::{Filled, Window};
use crate::cli::convert::Converted;
use crate::cli::diagnostic::{Code, Diagnostic, Severity, Trouble};
use crate::cli::find::Input;
use crate::cli::find::passed_over::{Kind, PassedOver, unpacked};
use crate::cli::output::decide::{Obstacle, Pin, Status, Verdict};
use crate::cli::paths::{file_name, format_of, free_sgf_name, printable};
use crate::cli::report::Tally;
use crate::cli::report::rows::InputSummary;

#[derive(Default)]
pub struct Closing {
    /// The games that have failed, or whose SGF file is out of date.
    stuck: Vec<Filled>,
    /// Those that were converted as far as they go. They are told only once, so they go first.
    cut_short: Vec<Filled>,
    /// The guessed names in each SGF file that was written.
    guesses: Vec<Filled>,
    already_there: u64,
    /// Whether any input had a game in it, or had the name of one.
    has_met_game: bool,
    current: Current,
}

/// What has come so far of the input whose turn it is.
#[derive(Default)]
struct Current {
    need: Option<Filled>,
    lacks_moves: bool,
    names: BTreeSet<String>,
}

impl Closing {
    pub fn add(&mut self, converted: &Converted, verdict: Option<&Verdict>) {
        let (input, current) = (converted.input, &mut self.current);
        let error = converted.diagnostics.iter().find(|it| it.severity == Severity::Error);
        let need = match (verdict, &input.output) {
            (Some(Verdict::Keep(obstacle)), Some(output)) => {
                Some(need_of_output(obstacle, &input.path, output))
            }
            _ => error.map(|error| need_of_error(error, &input.path)),
        };
        current.need = current.need.take().or(need);
        current.lacks_moves |= converted.lacks_moves;
        current.names.extend(converted.doubtful_names.iter().cloned());
    }

    pub fn end_input(&mut self, input: &Input, ended: &InputSummary) {
        self.has_met_game |= ended.games > 0 || format_of(&input.path).is_some();
        let Current { need, lacks_moves, names } = mem::take(&mut self.current);
        // A download of one game must not take the place of a file that has others too.
        let safely = |need: Filled| match need.sentence {
            Sentence::Damaged | Sentence::CutShort if ended.games + ended.failed_games > 1 => {
                Filled { sentence: Sentence::PartlyDamaged, ..need }
            }
            _ => need,
        };
        match (need, ended.status) {
            (Some(need), _) => self.stuck.push(safely(need)),
            (None, Status::Unchanged | Status::Skipped) => self.already_there += 1,
            (None, _) => {
                self.cut_short
                    .extend(lacks_moves.then(|| safely(about(Sentence::CutShort, &input.path))));
                if let Some(output) = input.output.as_deref().filter(|_| !names.is_empty()) {
                    let name = Printable(&Vec::from_iter(names).join(", ")).to_string();
                    self.guesses.push(Filled { name, ..about(Sentence::Names, output) });
                }
            }
        }
    }

    /// The games that need the player come first. Each list is cut to what the window has room for.
    pub fn words(self, tally: &Tally, passed_over: &PassedOver, dropped: &[PathBuf]) -> String {
        use Sentence::*;
        /// The heading, three files, and the count of the rest.
        const ROWS_OF_GUESSES: usize = 5;
        const ROWS_OF_ARCHIVES: usize = 2;

        let archives = archives_to_extract(passed_over, dropped);
        let mut window = Window::new(Language::of_system());
        if self.has_met_game {
            self.counts(tally).for_each(|it| window.add(&it));
        } else {
            window.add(&NoGame.counting(0));
            if archives.is_none() {
                window.add(&Invitation.counting(0));
            }
        }
        let for_archives = if archives.is_some() { ROWS_OF_ARCHIVES } else { 0 };
        let for_guesses = if self.guesses.is_empty() { 0 } else { ROWS_OF_GUESSES };
        let needs = Vec::from_iter(self.cut_short.into_iter().chain(self.stuck));
        window.add_list([NeedYou, MoreNeedYou], &needs, for_guesses + for_archives);
        window.add_list([CheckNames, MoreNames], &self.guesses, for_archives);
        archives.iter().for_each(|it| window.add(it));
        window.lines.join("\n")
    }

    fn counts(&self, tally: &Tally) -> impl Iterator<Item = Filled> {
        use Sentence::*;
        let [new, replaced, failed] =
            [Status::Ok, Status::Replaced, Status::Failed].map(|it| tally.of(it));
        let counts = [
            (New, new.games),
            (Updated, replaced.games),
            (Failed, failed.inputs),
            (AlreadyThere, self.already_there),
            (NextToGames, tally.inputs() - failed.inputs),
        ];
        let told = counts.into_iter().filter(|it| it.1 > 0 || matches!(it.0, New | Updated));
        told.map(|(sentence, count)| sentence.counting(count as usize))
    }
}

fn about(sentence: Sentence, file: &Path) -> Filled {
    Filled { file: printable(file), ..sentence.counting(1) }
}

fn need_of_error(error: &Diagnostic, input: &Path) -> Filled {
    match error.code {
        Code::Error(ErrorKind::Read) => about(Sentence::CannotOpen, input),
        Code::Trouble(Trouble::Collision) => about(Sentence::NameTaken, input),
        _ if error.is_of_misnamed_sgf(input) => {
            let name = printable(file_name(&free_sgf_name(input)).as_ref());
            Filled { name, ..about(Sentence::Review, input) }
        }
        _ => about(Sentence::Damaged, input),
    }
}

fn need_of_output(obstacle: &Obstacle, input: &Path, output: &Path) -> Filled {
    use Obstacle::*;
    let sentence = match obstacle {
        CutInput(_) => return about(Sentence::CutShort, input),
        Protected(_) => return about(Sentence::NameTaken, input),
        Pinned(Pin::ReadOnly) => Sentence::ReadOnly,
        Pinned(Pin::Link) | Behind(_) | Mended(_) => Sentence::Behind,
        Unreadable(_) => Sentence::CannotOpen,
        WriteFailed(_) | Changed => Sentence::CannotSave,
        Correction(_) | Loss(_) | FailedInput(_) | Edited | OtherGame | NotSgf | NotRows => {
            Sentence::InTheWay
        }
    };
    about(sentence, output)
}

/// An archive is told of until it has a folder of its name, and also if it is dropped without that
/// folder.
fn archives_to_extract(passed_over: &PassedOver, dropped: &[PathBuf]) -> Option<Filled> {
    let archives = Vec::from_iter(passed_over.files.iter().filter(|(kind, path)| {
        let folder = unpacked(path);
        matches!(kind, Kind::Zip | Kind::Archive(_))
            && (!folder.exists() || dropped.contains(path) && !dropped.contains(&folder))
    }));
    let are_zips = archives.iter().all(|it| it.0 == Kind::Zip);
    let sentence = if are_zips { Sentence::Zips } else { Sentence::Archives };
    archives.first().map(|(_, first)| Filled { count: archives.len(), ..about(sentence, first) })
}
