//! The parts of `--help` and of the man page that do not come from the flags.

use std::io;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::diagnostic::Code;

const EXAMPLES: [(&str, &str); 8] = [
    ("ngf2sgf games -d sgf", "Convert a folder, or bring it up to date"),
    ("ngf2sgf games -d sgf -u -n", "See what taking corrections would change"),
    ("ngf2sgf games --beside", "Put each SGF file next to its game"),
    ("ngf2sgf game.ngf > game.sgf", "Convert one game"),
    ("ngf2sgf games -o all.sgf", "Make one collection of a folder"),
    ("gzip -dc many.ngf.gz | ngf2sgf", "Read from a pipe"),
    ("ngf2sgf --check --strict games", "Fail on any doubt, and write nothing"),
    ("ngf2sgf --check --index - games", "List the games as JSON Lines"),
];

const EXIT_STATUSES: [(&str, &str); 3] = [
    ("0", "Everything converted, with or without warnings"),
    ("1", "A record, an input or a write failed, or there was nothing to convert"),
    ("2", "Wrong usage; nothing was done"),
];

/// Returns the examples and exit statuses that end `--help`.
pub fn after_help() -> String {
    let examples =
        EXAMPLES.map(|(line, description)| format!("\n  {line:34}{description}")).concat();
    let statuses =
        EXIT_STATUSES.map(|(code, description)| format!("\n  {code}  {description}")).concat();
    format!("Examples:{examples}\n\nExit status:{statuses}")
}

pub fn write_man_page(command: Command, out: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(command);
    man.render_title(out)?;
    man.render_name_section(out)?;
    man.render_synopsis_section(out)?;
    man.render_description_section(out)?;
    man.render_options_section(out)?;

    let mut page = Roff::new();
    add_definition_list(&mut page, "EXIT STATUS", EXIT_STATUSES);
    add_definition_list(&mut page, "EXAMPLES", EXAMPLES);
    page.control("SH", ["DIAGNOSTICS"]).text([roman(
        "A message names the file and the line, and ends with its code in brackets. An error fails \
         its record, and the others still convert. A warning leaves the record converted.",
    )]);
    add_definition_list(&mut page, "ERROR CODES", Code::errors().map(Code::name_and_description));
    add_definition_list(
        &mut page,
        "WARNING CODES",
        Code::warnings().map(Code::name_and_description),
    );
    add_definition_list(
        &mut page,
        "ENVIRONMENT",
        [("NO_COLOR", "Turns off the colour of messages")],
    );
    page.to_writer(out)
}

fn add_definition_list(
    page: &mut Roff,
    heading: &str,
    items: impl IntoIterator<Item = (&'static str, &'static str)>,
) {
    page.control("SH", [heading]);
    for (term, description) in items {
        page.control("TP", []).text([bold(term)]).text([roman(description)]);
    }
}
