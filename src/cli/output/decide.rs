//! The one table that says what happens to an output that exists, and what the user hears of it.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;

use crate::cli::config::Existing;
use crate::cli::diagnostic::{Diagnostic, Severity, Trouble, counted, name_the_encoding};
use crate::cli::paths::printable;
use crate::cli::stored::Comparison;

/// What became of an input.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Ok,
    /// Its output took the place of an older one. The report and the summary call that `ok` too.
    #[serde(rename = "ok")]
    Replaced,
    Unchanged,
    Skipped,
    Failed,
}

/// What becomes of an input's own file, and what there is to say of it.
pub struct Decision {
    pub status: Status,
    pub diagnostic: Option<Diagnostic>,
}

/// `comparison` is what the output at `path` has turned out to be.
pub fn decide(comparison: io::Result<Comparison>, path: &Path, existing: Existing) -> Decision {
    use Comparison::*;
    use Existing::{Extend, Replace, Skip, Update};
    const MOVE_IT: &str = "rename or move it, and run again";

    // Either of these is a sign that the user wants the file left as it is.
    let pin = match fs::symlink_metadata(path) {
        Ok(it) if it.is_symlink() => Some(("a symbolic link", MOVE_IT)),
        Ok(it) if it.permissions().readonly() => {
            Some(("read-only", "make it writable, and run again"))
        }
        _ => None,
    };
    let kept = |trouble, why: &str| {
        Diagnostic::of(trouble, format!("{} is kept: it {why}", printable(path)))
    };
    let in_the_way = |why: &str, advice: &str| {
        kept(Trouble::OutputExists, why)
            .advising(if pin.is_some() { MOVE_IT } else { advice })
            .into()
    };
    match (comparison, existing, pin) {
        (Ok(Same), ..) => Status::Unchanged.into(),
        (Ok(Empty), Extend | Update, None) => Status::Ok.into(),
        (_, Replace, _) => Status::Replaced.into(),
        (Ok(Mended), ..) => Status::Unchanged.into(),
        (_, Skip, _) | (Ok(Edited), ..) => Status::Skipped.into(),

        (Ok(Corrected(what)), Extend, _) => {
            in_the_way(&format!("has {what}"), "pass -u/--update to take the correction")
        }
        (Ok(Outgrown | Corrected(_)), _, None) => Status::Replaced.into(),
        (Ok(Empty | Outgrown | Corrected(_)), _, Some((pin, advice))) => {
            let why = format!("is {pin}, and is out of date");
            kept(Trouble::OutputOutdated, &why).advising(advice).into_warning().into()
        }
        (Ok(HasMore(what)), ..) => {
            in_the_way(&format!("has {what}"), &format!("it may be the only copy, so {MOVE_IT}"))
        }
        (Ok(MendedAndOutdated { name, is_corrected }), ..) => {
            let why = format!("is out of date, but has {name}, the same bytes in another encoding");
            let update = if is_corrected { " and -u" } else { "" };
            in_the_way(&why, &(name_the_encoding(Some(path)) + update))
        }

        (Ok(Behind { stored_moves, input_moves }), ..) => {
            let why = format!(
                "may be your own work, but it has {}, and the input has gone on to {input_moves}",
                counted(stored_moves as u64, "move")
            );
            let advice = format!("to get the whole game, {MOVE_IT}");
            kept(Trouble::OutputEdited, &why).advising(advice).into_warning().into()
        }
        (Ok(OtherGame), ..) => {
            in_the_way("holds another game, or other moves of this one", MOVE_IT)
        }
        (Ok(NotSgf), ..) => in_the_way("is not readable SGF", MOVE_IT),
        (Err(error), ..) => {
            kept(Trouble::OutputUnreadable, &format!("cannot be read: {error}")).into()
        }
    }
}

impl From<Status> for Decision {
    fn from(status: Status) -> Self {
        Self { status, diagnostic: None }
    }
}

impl From<Diagnostic> for Decision {
    fn from(diagnostic: Diagnostic) -> Self {
        let is_error = diagnostic.severity == Severity::Error;
        let status = if is_error { Status::Failed } else { Status::Skipped };
        Self { status, diagnostic: Some(diagnostic) }
    }
}
