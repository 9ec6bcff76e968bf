//! The command line, its help and its manual page.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgGroup, Command, CommandFactory, Parser, ValueHint};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use ngf2sgf::sgf::{GameInfo, InfoId};
use ngf2sgf::{Charset, Options};

use super::config::{Audience, Config, Destination, OverwritePolicy, SearchMode};
use super::diagnostic::{Code, errors, parse_warning_code, warnings};
use super::paths::{is_dash, printable};

const INPUT: &str = "Reading";
const OUTPUT: &str = "Writing";
const CONTENT: &str = "Properties";
const REPORTING: &str = "Checking and reporting";

/// Convert NGF Go game records (WBaduk, CyberOro) to SGF FF[4]. Tygem's GIB is read too
#[derive(Parser)]
#[command(name = "ngf2sgf", version, after_help = after_help())]
#[command(override_usage = "ngf2sgf games -d sgf\n       ngf2sgf [OPTIONS] [INPUT]...")]
#[command(group(ArgGroup::new("destination").args(["output", "out_dir", "beside", "check"])))]
struct Args {
    /// NGF or GIB files, directories to search for them, or - for standard input (the default)
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// Read more inputs from FILE, one path a line; under -d they keep their folders
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = INPUT)]
    files_from: Option<PathBuf>,

    /// Take every file in a directory that holds a record, whatever its name
    #[arg(short, long, help_heading = INPUT)]
    all: bool,

    /// Read every file in this encoding, such as cp949, sjis, gbk, big5 or tis-620
    #[arg(short, long, value_name = "LABEL", help_heading = INPUT)]
    encoding: Option<Charset>,

    /// Read this encoding in place of a guess; only if all guessed files are in one language
    #[arg(long, value_name = "LABEL", help_heading = INPUT)]
    prefer_encoding: Option<Charset>,

    /// Write all games to FILE instead of standard output, unless FILE would lose something
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = OUTPUT)]
    output: Option<PathBuf>,

    /// Write one SGF file for each input, in the same folders under DIR
    #[arg(short = 'd', long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = OUTPUT)]
    out_dir: Option<PathBuf>,

    /// Write x.sgf next to each x.ngf
    #[arg(long, help_heading = OUTPUT)]
    beside: bool,

    /// Take corrections too, such as another name or komi
    #[arg(short, long, conflicts_with_all = ["force", "skip_existing"], help_heading = OUTPUT)]
    update: bool,

    /// Replace outputs that differ, even edited ones
    #[arg(short, long, help_heading = OUTPUT)]
    force: bool,

    /// Write no SGF, but name each file that would be written, replaced or kept
    #[arg(short = 'n', long, help_heading = OUTPUT)]
    dry_run: bool,

    /// With -d or --beside, leave outputs that differ, and succeed
    #[arg(long, conflicts_with_all = ["force", "output"], help_heading = OUTPUT)]
    skip_existing: bool,

    /// With -d or --beside, give each new output its input's modification time
    #[arg(long, help_heading = OUTPUT)]
    keep_times: bool,

    /// Add or replace a game-info property, such as RU=Japanese; repeatable
    #[arg(long, value_name = "ID=VALUE", help_heading = CONTENT)]
    set: Vec<GameInfo>,

    /// Leave out a game-info property, such as RU; repeatable
    #[arg(long, value_name = "ID", help_heading = CONTENT)]
    unset: Vec<InfoId>,

    /// Write no SGF, only diagnostics
    #[arg(long, help_heading = REPORTING)]
    check: bool,

    /// Fail a record that draws a warning
    #[arg(long, help_heading = REPORTING)]
    strict: bool,

    /// Give no warning with this code, under --strict too; repeatable
    #[arg(long, value_name = "CODE", value_parser = parse_warning_code, help_heading = REPORTING)]
    allow: Vec<Code>,

    /// Write one line of JSON for each input to FILE
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = REPORTING)]
    report: Option<PathBuf>,

    /// Write one line of JSON for each game to FILE
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = REPORTING)]
    index: Option<PathBuf>,

    /// Print only errors
    #[arg(short, long, help_heading = REPORTING)]
    quiet: bool,

    /// Convert on at most N threads [default: one for each core, and at most eight]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Print a completion script for SHELL
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<clap_complete::Shell>,

    /// Print the manual page, as roff
    #[arg(long, exclusive = true)]
    man: bool,
}

pub enum Request {
    Convert(Box<Config>),
    /// Help, the version, completions or the manual page.
    Print(Vec<u8>),
}

pub fn parse() -> Result<Request, clap::Error> {
    // Windows users ask for help with `/?`, which would otherwise be a pattern.
    let asks_for_help = |it: &OsString| cfg!(windows) && it == "/?";
    let arguments = env::args_os().map(|it| if asks_for_help(&it) { "--help".into() } else { it });
    let args = match Args::try_parse_from(arguments) {
        Err(help) if !help.use_stderr() => {
            return Ok(Request::Print(help.render().ansi().to_string().into()));
        }
        other => other?,
    };
    let mut text = Vec::new();
    if let Some(shell) = args.completions {
        clap_complete::generate(shell, &mut Args::command(), "ngf2sgf", &mut text);
    } else if args.man {
        write_man_page(Args::command(), &mut text)?;
    } else {
        return args.resolve().map(|config| Request::Convert(config.into()));
    }
    Ok(Request::Print(text))
}

impl Args {
    fn resolve(mut self) -> Result<Config, clap::Error> {
        if let Some(path) = self.path_with_quotation_mark().filter(|_| cfg!(windows)) {
            let message = format!(
                "the name {} has a quotation mark, which no name on Windows can have; a backslash \
                 before a closing mark makes that mark a part of the name, so leave that backslash out",
                printable(path)
            );
            return Err(Self::command().error(ErrorKind::InvalidValue, message));
        }
        if self.inputs.is_empty() && self.files_from.is_none() {
            if io::stdin().is_terminal() {
                Self::command().arg_required_else_help(true).try_get_matches_from(["ngf2sgf"])?;
            }
            self.inputs.push("-".into());
        }
        if let Some(message) = self.conflict() {
            return Err(Self::command().error(ErrorKind::ArgumentConflict, message));
        }
        let mut options = Options::default();
        (options.charset, options.preferred_charset) = (self.encoding, self.prefer_encoding);
        (options.overrides, options.omitted) = (self.set, self.unset);
        Ok(Config {
            audience: Audience::Command,
            inputs: self.inputs,
            list: self.files_from,
            search: if self.all { SearchMode::All } else { SearchMode::ByExtension },
            destination: match self.out_dir {
                Some(directory) => Destination::Directory(directory),
                None if self.beside => Destination::Beside,
                None if self.check => Destination::Nowhere,
                None => Destination::Collection(self.output.unwrap_or_else(|| "-".into())),
            },
            existing: match (self.update, self.force, self.skip_existing) {
                (true, _, _) => OverwritePolicy::Update,
                (_, true, _) => OverwritePolicy::Force,
                (_, _, true) => OverwritePolicy::Skip,
                _ => OverwritePolicy::Lossless,
            },
            is_dry_run: self.dry_run,
            keeps_times: self.keep_times,
            options,
            is_strict: self.strict,
            allowed: self.allow,
            report: self.report,
            index: self.index,
            jobs: self.jobs,
            is_quiet: self.quiet,
        })
    }

    fn path_with_quotation_mark(&self) -> Option<&PathBuf> {
        let flags = [&self.files_from, &self.output, &self.out_dir, &self.report, &self.index];
        let mut paths = self.inputs.iter().chain(flags.into_iter().flatten());
        paths.find(|path| path.as_os_str().as_encoded_bytes().contains(&b'"'))
    }

    fn conflict(&self) -> Option<&'static str> {
        let is_per_file = self.out_dir.is_some() || self.beside;
        let reads_stdin = self.inputs.iter().any(|input| is_dash(input));
        Some(if is_per_file && reads_stdin {
            "-d and --beside name each output after its input, so they cannot read standard input"
        } else if reads_stdin && self.files_from.as_deref().is_some_and(is_dash) {
            "standard input cannot hold both games and the list of files"
        } else if self.update && !is_per_file && self.output.is_none() {
            "--update needs -d, --beside or -o"
        } else if self.skip_existing && !is_per_file {
            "--skip-existing needs -d or --beside"
        } else if self.keep_times && !is_per_file {
            "--keep-times needs -d or --beside"
        } else if self.encoding.is_some() && self.prefer_encoding.is_some() {
            "--encoding leaves nothing for --prefer-encoding to settle"
        } else if self.set.iter().any(|property| self.unset.contains(&property.id())) {
            "--set and --unset name the same property"
        } else {
            return None;
        })
    }
}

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

/// The end of `--help`.
fn after_help() -> String {
    let examples = EXAMPLES.map(|(line, about)| format!("\n  {line:34}{about}")).concat();
    let statuses = EXIT_STATUSES.map(|(code, about)| format!("\n  {code}  {about}")).concat();
    format!("Examples:{examples}\n\nExit status:{statuses}")
}

fn write_man_page(command: Command, out: &mut Vec<u8>) -> io::Result<()> {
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
    add_list(&mut page, "ERROR CODES", errors().map(Code::name_and_cause));
    add_list(&mut page, "WARNING CODES", warnings().map(Code::name_and_cause));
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
