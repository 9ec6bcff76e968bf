//! The parts of `--help` and of the man page that do not come from the flags.

use std::io;

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::diagnostic::Code;

const EXAMPLES: [(&str, &str); 8] = [
    ("ngf2sgf game.ngf > game.sgf", "Convert one game"),
    ("ngf2sgf games -d sgf", "Convert a directory, or its new games"),
    ("ngf2sgf games --beside", "Put each SGF file next to its input"),
    ("ngf2sgf games -o all.sgf", "Put all games into one file"),
    ("gzip -dc many.ngf.gz | ngf2sgf", "Read from a pipe"),
    ("ngf2sgf games -d sgf --check", "Fail if a run would write any SGF file"),
    ("ngf2sgf games --check --strict", "Fail on any warning, and write nothing"),
    ("ngf2sgf games --check --index -", "List the games as JSON Lines"),
];

const EXIT_STATUSES: [(&str, &str); 3] = [
    ("0", "Everything converted, with or without warnings"),
    ("1", "Something failed, no input was found, or --check found SGF to write"),
    ("2", "The command line is invalid, so nothing was done"),
];

/// Returns the examples and exit statuses that end `--help`.
pub fn after_long_help() -> String {
    let examples = EXAMPLES.map(|(command, description)| format!("\n  {command:34}{description}"));
    let statuses = EXIT_STATUSES.map(|(code, description)| format!("\n  {code}  {description}"));
    format!("Examples:{}\n\nExit status:{}", examples.concat(), statuses.concat())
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
        Code::allowable().map(Code::name_and_description),
    );
    add_definition_list(&mut page, "ENVIRONMENT", [("NO_COLOR", "Turns off coloured messages")]);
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
