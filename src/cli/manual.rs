//! What `--help` and the manual page say beyond the flags.

use std::fmt::Write as _;
use std::io;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::diagnostic::{errors, warnings};

const EXAMPLES: [(&str, &str); 6] = [
    ("ngf2sgf game.ngf > game.sgf", "Convert one game"),
    ("cat *.ngf | ngf2sgf -o all.sgf", "Make one collection"),
    ("ngf2sgf --update games -d sgf", "Convert a folder, or bring it up to date"),
    ("ngf2sgf --all -u --beside games", "Convert NGF and GIB where they are"),
    ("ngf2sgf --check --strict games", "Fail on any doubt, and write nothing"),
    ("ngf2sgf --check --index - games", "List the games as JSON Lines"),
];

const EXIT_STATUSES: [(&str, &str); 3] = [
    ("0", "Everything converted, with or without warnings"),
    ("1", "A record, an input or a write failed, or there was nothing to convert"),
    ("2", "Wrong usage; nothing was done"),
];

/// The end of `--help`.
pub fn closing_help() -> String {
    let mut text = String::from("Examples:");
    // Writing to a string cannot fail.
    let _ = EXAMPLES.iter().try_for_each(|(line, about)| write!(text, "\n  {line:34}{about}"));
    text += "\n\nExit status:";
    let _ = EXIT_STATUSES.iter().try_for_each(|(code, about)| write!(text, "\n  {code}  {about}"));
    text
}

pub fn write_manual(command: Command, out: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(command);
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    man.render_description_section(out)?;
    man.render_options_section(out)?;

    let mut page = Roff::new();
    add_list(&mut page, "EXIT STATUS", EXIT_STATUSES);
    add_list(&mut page, "EXAMPLES", EXAMPLES);
    page.control("SH", ["DIAGNOSTICS"]).text([roman(
        "A message names the file and the line, and ends with its code in brackets. An error fails \
         its record, and the others still convert. A warning leaves the record converted.",
    )]);
    add_list(&mut page, "ERROR CODES", errors());
    add_list(&mut page, "WARNING CODES", warnings());
    add_list(&mut page, "ENVIRONMENT", [("NO_COLOR", "Turns off the colour of messages")]);
    page.to_writer(out)
}

fn add_list(
    page: &mut Roff,
    heading: &str,
    items: impl IntoIterator<Item = (&'static str, &'static str)>,
) {
    page.control("SH", [heading]);
    for (term, about) in items {
        page.control("TP", []).text([bold(term)]).text([roman(about)]);
    }
}
