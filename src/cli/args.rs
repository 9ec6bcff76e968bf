//! Parses the command line into a [`Config`].

use std::env;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgGroup, CommandFactory, Parser, ValueHint};
use ngf2sgf::sgf::{GameInfo, InfoId, InvalidProperty};
use ngf2sgf::{Charset, Options};

use super::config::{Config, Destination, OverwritePolicy, SearchMode};
use super::diagnostic::Code;
use super::help::{after_long_help, write_man_page};
use super::paths::{is_dash, printable};

const USAGE: &str = "\
ngf2sgf game.ngf > game.sgf
       ngf2sgf games -d sgf
       ngf2sgf [OPTIONS] [INPUT]...";

// The flags under these headings appear only in `--help`, so that `-h` fits on a screen.
const INPUT: &str = "Input options";
const OUTPUT: &str = "Output options";
const REPORTING: &str = "Reporting options";
const OTHER: &str = "Other options";

/// Convert NGF (WBaduk, CyberOro) and GIB (Tygem) Go game records to SGF
#[derive(Parser)]
#[command(name = "ngf2sgf", version, max_term_width = 80)]
#[command(override_usage = USAGE, after_long_help = after_long_help())]
#[command(group(ArgGroup::new("destination").args(["output", "out_dir", "beside"])))]
struct Args {
    /// Files, directories to search, or - for standard input
    ///
    /// A directory is searched recursively for .ngf and .gib files. With no input, standard input is
    /// read. Without -d, --beside or -o, all games go to standard output.
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// Write one SGF file for each input under DIR
    ///
    /// Subdirectories are kept, so with the input `games`, games/a/x.ngf becomes DIR/a/x.sgf. A later
    /// run converts new games, and never replaces an SGF file that you have edited.
    #[arg(short = 'd', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out_dir: Option<PathBuf>,

    /// Write x.sgf next to each x.ngf or x.gib
    #[arg(long)]
    beside: bool,

    /// Write all games to FILE
    ///
    /// An existing FILE is replaced only if you have not edited it, and if the new SGF has all of its
    /// games, moves and values.
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// Update SGF files if a name, komi, etc. has changed
    ///
    /// Without this flag, it is an error if an input now has a different name, komi or other value
    /// than its existing SGF file. Files that you have edited are still kept.
    #[arg(short, long, conflicts_with_all = ["force", "skip_existing"])]
    update: bool,

    /// Replace any SGF file that differs, even an edited one
    #[arg(short, long)]
    force: bool,

    /// Show what would be written, but write no SGF
    #[arg(short = 'n', long)]
    dry_run: bool,

    /// Write no SGF; fail on bad inputs or outdated outputs
    ///
    /// Alone, this only reports the errors and warnings in the inputs. With -d,
    /// --beside or -o, it is a dry run that exits with 1 if any SGF file would be written or replaced.
    #[arg(long)]
    check: bool,

    /// Treat a record's warnings as errors
    #[arg(long)]
    strict: bool,

    /// Read all inputs as cp949, sjis, gbk, big5, ...
    ///
    /// By default, the encoding of each record is detected. LABEL is a WHATWG encoding label or a
    /// Windows code page, such as utf-8, tis-620 or cp1252. This flag replaces guessed names in
    /// existing SGF files even without --update, so use it only on the files that need it.
    #[arg(short, long, value_name = "LABEL")]
    encoding: Option<Charset>,

    /// Print only errors
    #[arg(short, long)]
    quiet: bool,

    /// Also convert the paths that FILE lists (- is standard input)
    ///
    /// The paths are separated by newlines, or by NULs as from `find -print0`. Under -d, they keep
    /// their directories.
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(help_heading = INPUT, hide_short_help = true)]
    files_from: Option<PathBuf>,

    /// Search directories for records in files with any extension
    #[arg(short, long)]
    #[arg(help_heading = INPUT, hide_short_help = true)]
    all: bool,

    /// Use this encoding wherever the encoding would be guessed
    ///
    /// Use it only if all guessed names are in one language, because it garbles the others without a
    /// warning.
    #[arg(long, value_name = "LABEL")]
    #[arg(help_heading = INPUT, hide_short_help = true)]
    prefer_encoding: Option<Charset>,

    /// With -d or --beside, keep every existing SGF file without an error
    #[arg(long, conflicts_with_all = ["force", "output"])]
    #[arg(help_heading = OUTPUT, hide_short_help = true)]
    skip_existing: bool,

    /// With -d or --beside, give each new file its input's modification time
    #[arg(long)]
    #[arg(help_heading = OUTPUT, hide_short_help = true)]
    keep_times: bool,

    /// Set an SGF game-info property in every game, such as RU=Japanese
    ///
    /// Repeat the flag to set several properties.
    #[arg(long, value_name = "ID=VALUE", value_parser = parse_property)]
    #[arg(help_heading = OUTPUT, hide_short_help = true)]
    set: Vec<GameInfo>,

    /// Omit SGF game-info properties from every game, such as RU,PC
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = parse_property_id)]
    #[arg(help_heading = OUTPUT, hide_short_help = true)]
    unset: Vec<InfoId>,

    /// Suppress warnings by their codes, such as reverse-komi,move-count
    ///
    /// A warning's code is in brackets at its end. An allowed warning does not fail --strict.
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = parse_warning_code)]
    #[arg(help_heading = REPORTING, hide_short_help = true)]
    allow: Vec<Code>,

    /// Write one line of JSON for each input to FILE (- is standard output)
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(help_heading = REPORTING, hide_short_help = true)]
    report: Option<PathBuf>,

    /// Write one line of JSON for each game to FILE (- is standard output)
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(help_heading = REPORTING, hide_short_help = true)]
    index: Option<PathBuf>,

    /// Use at most N threads [default: one for each core, up to 8]
    #[arg(short, long, value_name = "N")]
    #[arg(help_heading = OTHER, hide_short_help = true)]
    jobs: Option<NonZeroUsize>,

    /// Print a completion script for SHELL
    #[arg(long, value_name = "SHELL", exclusive = true)]
    #[arg(help_heading = OTHER, hide_short_help = true)]
    completions: Option<clap_complete::Shell>,

    /// Print the man page, which also explains every diagnostic code
    ///
    /// To read it, run: ngf2sgf --man | man -l -
    #[arg(long, exclusive = true)]
    #[arg(help_heading = OTHER, hide_short_help = true)]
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
                "the path {} has a quotation mark, which Windows does not allow; if there is \
                 a backslash before a closing quotation mark, remove that backslash",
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
        let fail_if_outdated = self.check && !matches!(destination, Destination::Nowhere);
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
            ignore_non_records: false,
            destination,
            overwrite,
            is_dry_run: self.dry_run || fail_if_outdated,
            fail_if_outdated,
            preserve_mtime: self.keep_times,
            options,
            is_strict: self.strict,
            allowed: self.allow,
            report: self.report,
            index: self.index,
            jobs: self.jobs,
            is_quiet: self.quiet,
            hide_advice: false,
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
                "-d and --beside need files or directories as inputs, as in: ngf2sgf games -d \
                 sgf",
            ),
            (
                reads_stdin && self.files_from.as_deref().is_some_and(is_dash),
                "standard input cannot be both an input and the list for --files-from",
            ),
            (
                self.update && !is_per_input && self.output.is_none(),
                "--update needs -d, --beside or -o",
            ),
            (
                self.check && self.output.as_deref().is_some_and(is_dash),
                "--check cannot compare standard output, so give -o a file",
            ),
            (self.skip_existing && !is_per_input, "--skip-existing needs -d or --beside"),
            (self.keep_times && !is_per_input, "--keep-times needs -d or --beside"),
            (
                self.encoding.is_some() && self.prefer_encoding.is_some(),
                "--encoding and --prefer-encoding cannot be used together",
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
    let name = name.trim();
    if let Some(code) = Code::allowable().find(|code| code.name() == name) {
        return Ok(code);
    }
    let is_error = Code::errors().any(|code| code.name() == name);
    let problem = if is_error { "an error cannot be allowed" } else { "unknown code" };
    let mut names: Vec<_> = Code::allowable().map(Code::name).collect();
    names.sort_unstable();
    Err(format!("{problem}; the warnings are {}", names.join(", ")))
}

fn parse_property(text: &str) -> Result<GameInfo, String> {
    // A value may contain commas, so `RU=AGA,KM=7.5` would otherwise be one property.
    if text.split(',').skip(1).any(|part| part.trim().parse::<GameInfo>().is_ok()) {
        return Err("repeat --set for each property".into());
    }
    text.parse().map_err(|error: InvalidProperty| error.to_string())
}

fn parse_property_id(id: &str) -> Result<InfoId, InvalidProperty> {
    id.trim().parse()
}
