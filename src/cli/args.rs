//! Parses the command line into a [`Config`].

use std::env;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgGroup, CommandFactory, Parser, ValueHint};
use ngf2sgf::sgf::{GameInfo, InfoId};
use ngf2sgf::{Charset, Options};

use super::config::{Config, Destination, OverwritePolicy, SearchMode};
use super::diagnostic::Code;
use super::help::{after_help, write_man_page};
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
    // Windows users ask for help with `/?`, which would otherwise be a wildcard pattern.
    let arguments = env::args_os()
        .map(|argument| if cfg!(windows) && argument == "/?" { "--help".into() } else { argument });
    let args = match Args::try_parse_from(arguments) {
        // clap returns the help and the version as errors that are meant for standard output.
        Err(help) if !help.use_stderr() => {
            return Ok(Request::Print(help.render().ansi().to_string().into()));
        }
        result => result?,
    };
    let mut text = Vec::new();
    if let Some(shell) = args.completions {
        clap_complete::generate(shell, &mut Args::command(), "ngf2sgf", &mut text);
    } else if args.man {
        write_man_page(Args::command(), &mut text)?;
    } else {
        return Ok(Request::Convert(Box::new(args.into_config()?)));
    }
    Ok(Request::Print(text))
}

impl Args {
    fn into_config(mut self) -> Result<Config, clap::Error> {
        if cfg!(windows)
            && let Some(path) = self.find_path_with_quote()
        {
            let message = format!(
                "the name {} has a quotation mark, which no name on Windows can have; a backslash \
                 before a closing mark makes that mark a part of the name, so leave that backslash out",
                printable(path)
            );
            return Err(Self::command().error(ErrorKind::InvalidValue, message));
        }
        if self.inputs.is_empty() && self.files_from.is_none() {
            if io::stdin().is_terminal() {
                // Parsing no arguments makes clap return the help as an error.
                Self::command().arg_required_else_help(true).try_get_matches_from(["ngf2sgf"])?;
            }
            self.inputs.push("-".into());
        }
        if let Some(message) = self.find_conflict() {
            return Err(Self::command().error(ErrorKind::ArgumentConflict, message));
        }

        let destination = self.destination();
        let overwrite = self.overwrite_policy();
        let mut options = Options::default();
        options.charset = self.encoding;
        options.preferred_charset = self.prefer_encoding;
        options.overrides = self.set;
        options.omitted = self.unset;
        Ok(Config {
            inputs: self.inputs,
            files_from: self.files_from,
            search_mode: if self.all { SearchMode::All } else { SearchMode::ByExtension },
            skips_non_records: false,
            destination,
            overwrite,
            is_dry_run: self.dry_run,
            keeps_times: self.keep_times,
            options,
            is_strict: self.strict,
            allowed: self.allow,
            report: self.report,
            index: self.index,
            jobs: self.jobs,
            is_quiet: self.quiet,
            hides_advice: false,
        })
    }

    fn destination(&self) -> Destination {
        if let Some(directory) = &self.out_dir {
            Destination::Directory(directory.clone())
        } else if self.beside {
            Destination::Beside
        } else if let Some(file) = &self.output {
            Destination::Collection(file.clone())
        } else if self.check {
            Destination::Nowhere
        } else {
            Destination::Collection("-".into())
        }
    }

    fn overwrite_policy(&self) -> OverwritePolicy {
        if self.update {
            OverwritePolicy::Update
        } else if self.force {
            OverwritePolicy::Force
        } else if self.skip_existing {
            OverwritePolicy::Skip
        } else {
            OverwritePolicy::Lossless
        }
    }

    fn find_path_with_quote(&self) -> Option<&PathBuf> {
        let flags = [&self.files_from, &self.output, &self.out_dir, &self.report, &self.index];
        let mut paths = self.inputs.iter().chain(flags.into_iter().flatten());
        paths.find(|path| path.as_os_str().as_encoded_bytes().contains(&b'"'))
    }

    /// Returns the message for a combination of flags that clap's attributes do not rule out.
    fn find_conflict(&self) -> Option<&'static str> {
        let is_per_input = self.out_dir.is_some() || self.beside;
        let reads_stdin = self.inputs.iter().any(|input| is_dash(input));
        let conflicts = [
            (
                is_per_input && reads_stdin,
                "-d and --beside name each output after its input, so they cannot read standard input",
            ),
            (
                reads_stdin && self.files_from.as_deref().is_some_and(is_dash),
                "standard input cannot hold both games and the list of files",
            ),
            (
                self.update && !is_per_input && self.output.is_none(),
                "--update needs -d, --beside or -o",
            ),
            (self.skip_existing && !is_per_input, "--skip-existing needs -d or --beside"),
            (self.keep_times && !is_per_input, "--keep-times needs -d or --beside"),
            (
                self.encoding.is_some() && self.prefer_encoding.is_some(),
                "--encoding leaves nothing for --prefer-encoding to settle",
            ),
            (
                self.set.iter().any(|property| self.unset.contains(&property.id())),
                "--set and --unset name the same property",
            ),
        ];
        conflicts.into_iter().find_map(|(applies, message)| applies.then_some(message))
    }
}

fn parse_warning_code(name: &str) -> Result<Code, String> {
    Code::warnings().find(|code| code.name() == name).ok_or_else(|| {
        let is_error = Code::errors().any(|code| code.name() == name);
        let found = if is_error { "an error's code" } else { "an unknown code" };
        let names: Vec<_> = Code::warnings().map(Code::name).collect();
        format!("found {found}; expected that of a warning: {}", names.join(" "))
    })
}
