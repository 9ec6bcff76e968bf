//! The last lines of the players' window, which are the only ones that a player reads. They list
//! every file that needs the player, in groups. Below each group is one piece of advice.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ngf2sgf::{ErrorKind, Printable};

use super::sentences::{Language, Sentence};
use crate::cli::compare::difference::DifferenceKind;
use crate::cli::convert::DoubtfulName;
use crate::cli::diagnostic::{Code, Trouble};
use crate::cli::find::Input;
use crate::cli::find::skipped::{Kind, SkippedFiles, extraction_dir};
use crate::cli::output::policy::{Pin, Refusal};
use crate::cli::paths::{file_name, format_from_extension, printable, unused_sgf_path};
use crate::cli::report::Tally;
use crate::cli::report::input::{InputSummary, Status};

#[derive(Default)]
pub struct PlayerSummary {
    /// Each piece of advice, from the least urgent to the most, with a line for each of its files.
    groups: BTreeMap<Sentence, Vec<String>>,
    already_there: u64,
    /// Whether any input had a game in it, or had the name of one.
    has_met_game: bool,
}

impl PlayerSummary {
    pub fn add(
        &mut self,
        Input { path, output, .. }: &Input,
        summary: &InputSummary,
        status: Status,
        refusal: Option<&Refusal>,
    ) {
        self.has_met_game |= summary.games > 0 || format_from_extension(path).is_some();
        let output = output.as_deref().unwrap_or(path);
        let time_of = |file: &Path| file.metadata().and_then(|it| it.modified()).ok();
        if let Some(refusal) = refusal {
            let (advice, file) = advice_on(refusal, path, output);
            self.list(advice, file, "");
        } else if let Some(error) = summary.first_error() {
            match error.code {
                Code::Error(ErrorKind::Read) => self.list(Sentence::CannotOpen, path, ""),
                Code::Trouble(Trouble::Collision) => self.list(Sentence::NameTaken, path, ""),
                _ if error.is_misnamed_sgf(path) => match unused_sgf_path(path) {
                    Ok(free) => {
                        let name = printable(file_name(&free).as_ref());
                        self.list(Sentence::Review, path, &format!("  →  {name}"));
                    }
                    Err(_) => self.list(Sentence::CannotOpen, path, ""),
                },
                _ => self.list(Sentence::Damaged, path, ""),
            }
        } else if status.is_change() {
            if summary.lacks_moves {
                self.list(Sentence::Damaged, path, "");
            }
            let names = Vec::from_iter(summary.doubtful_names.iter().map(with_readings)).join(", ");
            if !names.is_empty() {
                self.list(Sentence::GuessedNames, output, &format!(": {}", Printable(&names)));
            }
        } else if summary.lacks_moves && time_of(path) > time_of(output) {
            // A new download that is no better changes nothing, but the player must hear of it.
            self.list(Sentence::Damaged, path, "");
        } else {
            self.already_there += 1;
        }
    }

    fn list(&mut self, advice: Sentence, file: &Path, more: &str) {
        self.groups.entry(advice).or_default().push(format!("* {}{more}\n", printable(file)));
    }

    /// An archive is listed until it has a folder of its name, and also if it is dropped without
    /// that folder.
    fn list_archives(&mut self, skipped: &SkippedFiles, dropped: &[PathBuf]) {
        for (kind, path) in &skipped.files {
            let folder = extraction_dir(path);
            match kind {
                _ if folder.exists() && (dropped.contains(&folder) || !dropped.contains(path)) => {}
                Kind::Zip => self.list(Sentence::Zip, path, ""),
                Kind::Archive(_) => self.list(Sentence::Archive, path, ""),
                Kind::Ugf | Kind::Misnamed => {}
            }
        }
    }

    pub fn words(mut self, tally: &Tally, skipped: &SkippedFiles, dropped: &[PathBuf]) -> String {
        use Sentence::*;
        self.list_archives(skipped, dropped);
        let language = Language::from_environment();
        let [new, replaced, failed] =
            [Status::Ok, Status::Replaced, Status::Failed].map(|it| tally.of(it));
        let counts = [
            (NoGame, u64::from(!self.has_met_game)),
            (Invitation, u64::from(!self.has_met_game && self.groups.is_empty())),
            (New, new.games),
            (Updated, replaced.games),
            (Failed, failed.inputs),
            (AlreadyThere, self.already_there),
            (NextToGames, tally.inputs() - failed.inputs),
        ];
        let mut text = String::new();
        for (sentence, count) in counts.into_iter().filter(|it| it.1 > 0) {
            text += &format!("\n{}", sentence.counting(count, language));
        }
        for (advice, files) in &self.groups {
            text += &format!("\n\n{}{}", files.concat(), advice.text(language));
        }
        match self.groups.values().flatten().count() {
            0 => text,
            files => format!("{text}\n\n{}", NeedYou.counting(files as u64, language)),
        }
    }
}

/// Such as `헌루 ( 清风 / ь瑞 )`. The spaces let a double click select one reading.
fn with_readings(DoubtfulName { name, other_readings }: &DoubtfulName) -> String {
    match other_readings.is_empty() {
        true => name.clone(),
        false => format!("{name} ( {} )", other_readings.join(" / ")),
    }
}

/// The advice, and the file that it is about.
fn advice_on<'a>(refusal: &Refusal, input: &'a Path, output: &'a Path) -> (Sentence, &'a Path) {
    use Refusal::*;
    match refusal {
        Differs(found, _) if found.weight() == Some(DifferenceKind::Truncation) => {
            (Sentence::Damaged, input)
        }
        Protected(_) | Pinned(Pin::Link) => (Sentence::NameTaken, input),
        Pinned(Pin::ReadOnly) => (Sentence::ReadOnly, output),
        Unreadable(_) => (Sentence::CannotOpen, output),
        WriteFailed(_) | Changed => (Sentence::CannotSave, output),
        Differs(..) | Edited | Behind(_) | OtherGame | NotSgf | NotJsonLines | PartialJsonLines => {
            (Sentence::InTheWay, output)
        }
    }
}
