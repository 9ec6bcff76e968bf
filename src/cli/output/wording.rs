//! The words for an output that is kept although it differs: why, and what the user can do.

use std::path::Path;

use ngf2sgf::stored::{Finding, Loss, MainLine};

use super::decide::{Output, Pin, Remark};
use crate::cli::diagnostic::{Advice, Diagnostic, Trouble, counted};
use crate::cli::paths::printable;

const MOVE_IT: Advice = Advice::for_all("rename or move it, and run again");
const GET_THE_WHOLE_GAME: Advice =
    Advice::for_all("to get the whole game, rename or move it, and run again");
const DELETE_IT: Advice = Advice::for_all("if it is not, delete the file and run again");
const UPDATE: Advice = Advice::for_command("pass -u/--update to replace it");
const KEEP_OR_FORCE: Advice = Advice::for_command(
    "pass -u/--update or --skip-existing to keep it and succeed, or -f/--force to replace it",
);
const NAME_THE_ENCODING: Advice = Advice {
    command: Some("to bring it up to date, convert this file on its own with -u and -e/--encoding"),
    player: Some(
        "to get the whole game, rename it, run again, and correct the names in the new SGF file",
    ),
};

/// The message about the output at `path`, or `None` if the remark is none.
pub fn word(remark: Remark, output: &Output, path: &Path) -> Option<Diagnostic> {
    if remark == Remark::None {
        return None;
    }
    let (trouble, cause, advice) = explain(output);
    let (path, is_error) = (printable(path), remark == Remark::Error);
    Some(if is_error {
        // These are the outputs that `--update` would keep without failing.
        let is_kept = matches!(trouble, Trouble::OutputEdited | Trouble::OutputUnreadable);
        Diagnostic::of(Trouble::OutputExists, format!("{path} {cause}")).advising(if is_kept {
            KEEP_OR_FORCE
        } else {
            advice
        })
    } else {
        Diagnostic::of(trouble, format!("{path} is kept: it {cause}"))
            .advising(advice)
            .into_warning()
    })
}

/// The code that a warning would have, the words that follow the output's name, and the advice.
fn explain(output: &Output) -> (Trouble, String, Advice) {
    let finding = match &output.finding {
        Ok(finding) => finding,
        Err(error) => {
            return (Trouble::OutputUnreadable, format!("cannot be read: {error}"), Advice::NONE);
        }
    };
    let (cause, advice) = match (finding, output.pin) {
        (Finding::Edited(main_line), _) => {
            let (cause, advice) = explain_edited(*main_line);
            return (Trouble::OutputEdited, cause, advice);
        }
        (Finding::OnlyCopy(loss), _) => {
            (format!("has {}, and may be the only copy", name_of(*loss)), MOVE_IT)
        }
        (Finding::WithoutChecksum(changed), _) => {
            let ids = Vec::from_iter(changed.iter().map(String::as_str)).join(", ");
            let cause = format!(
                "is from an earlier release, and differs in {ids}; the change may be your own"
            );
            (cause, DELETE_IT)
        }
        (Finding::Mended { .. }, _) => {
            let cause = "is out of date, but has names that a guessed encoding would overwrite";
            (cause.into(), NAME_THE_ENCODING)
        }
        (_, Some(Pin::ReadOnly)) => (
            "is read-only, and is out of date".into(),
            Advice::for_all("make it writable, and run again"),
        ),
        (_, Some(Pin::SymbolicLink)) => {
            ("is a symbolic link, and is out of date".into(), GET_THE_WHOLE_GAME)
        }
        (Finding::OfOtherRelease, None) => ("is from another release, and differs".into(), UPDATE),
        (_, None) => ("differs, and has not been edited".into(), UPDATE),
    };
    (Trouble::OutputOutdated, cause, advice)
}

fn explain_edited(main_line: MainLine) -> (String, Advice) {
    match main_line {
        MainLine::NotSgf => ("is not readable SGF".into(), MOVE_IT),
        MainLine::OtherGame => ("holds another game, or other moves of this one".into(), MOVE_IT),
        MainLine::Behind { stored_moves, input_moves } => {
            let cause = format!(
                "may be your own work, but it has {}, and the input has gone on to {input_moves}",
                counted(stored_moves, "move")
            );
            (cause, GET_THE_WHOLE_GAME)
        }
        _ => ("differs, and may be your own work".into(), Advice::NONE),
    }
}

fn name_of(loss: Loss) -> &'static str {
    match loss {
        Loss::OtherGame => "a game with another date or other players than the input's",
        Loss::Result => "a result that the input lacks",
        Loss::Comment => "a comment that the input lacks",
        _ => "a game or moves that the input lacks",
    }
}
