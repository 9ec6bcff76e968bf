//! The command line, and the configuration that it resolves to.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgGroup, CommandFactory, Parser, ValueHint};
use ngf2sgf::Options;
use ngf2sgf::ngf::Charset;
use ngf2sgf::sgf::{GameInfo, InfoId};

use super::paths::is_dash;

const EXAMPLES: &str = "\
Examples:
  ngf2sgf game.ngf > game.sgf          Convert one game
  cat *.ngf | ngf2sgf -o all.sgf       Make one collection
  ngf2sgf games -d sgf                 Convert a folder tree
  ngf2sgf --check --strict games       Fail on any doubt, and write nothing
  ngf2sgf -e cp949 --set RU=Japanese game.ngf

Exit status: 0 if everything converted, 1 if anything failed, 2 for wrong usage.";

/// Convert NGF Go game records (WBaduk, CyberOro) to SGF FF[4]. Tygem's GIB is read too
#[derive(Parser)]
#[command(name = "ngf2sgf", version, after_help = EXAMPLES)]
#[command(group(ArgGroup::new("destination").args(["output", "out_dir", "beside", "check"])))]
struct Args {
    /// NGF or GIB files, directories to search, or - for standard input (the default)
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,

    /// Take Tygem's .gib files from directories too
    #[arg(short, long)]
    all: bool,

    /// Write all games to FILE instead of standard output
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// Write one SGF file for each input, in the same folders under DIR
    #[arg(short = 'd', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out_dir: Option<PathBuf>,

    /// Write x.sgf next to each x.ngf
    #[arg(long)]
    beside: bool,

    /// Write no SGF, only diagnostics
    #[arg(long)]
    check: bool,

    /// Replace outputs that differ; with -o, even if something failed
    #[arg(short, long)]
    force: bool,

    /// With -d or --beside, leave outputs that differ, and succeed
    #[arg(long, conflicts_with_all = ["force", "output"])]
    skip_existing: bool,

    /// Read this encoding, such as cp949, sjis, gbk, big5 or tis-620
    #[arg(short, long, value_name = "LABEL")]
    encoding: Option<Charset>,

    /// Read this encoding only where detection would have to guess
    #[arg(long, value_name = "LABEL", conflicts_with = "encoding")]
    prefer_encoding: Option<Charset>,

    /// Add or replace a game-info property, such as RU=Japanese; repeatable
    #[arg(long, value_name = "ID=VALUE")]
    set: Vec<GameInfo>,

    /// Leave out a game-info property, such as RU; repeatable
    #[arg(long, value_name = "ID")]
    unset: Vec<InfoId>,

    /// Fail a record that draws a warning
    #[arg(long)]
    strict: bool,

    /// Write one line of JSON for each input to FILE
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    report: Option<PathBuf>,

    /// Convert on N threads [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Print only errors
    #[arg(short, long)]
    quiet: bool,

    /// Print a completion script for SHELL
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<clap_complete::Shell>,

    /// Print the manual page, as roff
    #[arg(long, exclusive = true)]
    man: bool,
}

pub enum Request {
    Convert(Config),
    /// Help, the version, completions or the manual page.
    Print(Vec<u8>),
}

pub struct Config {
    pub inputs: Vec<PathBuf>,
    pub takes_gib: bool,
    pub destination: Destination,
    pub existing: Existing,
    pub options: Options,
    pub is_strict: bool,
    pub report: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub is_quiet: bool,
}

pub enum Destination {
    /// One file, or `-` for standard output.
    Collection(PathBuf),
    Directory(PathBuf),
    Beside,
    Nowhere,
}

/// What to do about an output that exists and differs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Fail,
    Replace,
    Skip,
}

pub fn parse() -> Result<Request, clap::Error> {
    // Windows shells leave `*.ngf` to the program.
    let args = match Args::try_parse_from(wild::args_os()) {
        Err(help) if !help.use_stderr() => {
            return Ok(Request::Print(help.render().ansi().to_string().into()));
        }
        other => other?,
    };
    let mut text = Vec::new();
    if let Some(shell) = args.completions {
        clap_complete::generate(shell, &mut Args::command(), "ngf2sgf", &mut text);
    } else if args.man {
        clap_mangen::Man::new(Args::command()).render(&mut text)?;
    } else {
        return args.resolve().map(Request::Convert);
    }
    Ok(Request::Print(text))
}

impl Args {
    fn resolve(mut self) -> Result<Config, clap::Error> {
        let wrong = |message| Err(Self::command().error(ErrorKind::ArgumentConflict, message));
        let is_per_file = self.out_dir.is_some() || self.beside;
        if self.inputs.is_empty() {
            if io::stdin().is_terminal() {
                let help =
                    Self::command().arg_required_else_help(true).try_get_matches_from(["ngf2sgf"]);
                help?;
            }
            self.inputs.push("-".into());
        }
        if is_per_file && self.inputs.iter().any(|input| is_dash(input)) {
            return wrong(
                "-d and --beside name each output after its input, so they cannot read standard input",
            );
        }
        if self.skip_existing && !is_per_file {
            return wrong("--skip-existing needs -d or --beside");
        }
        if self.set.iter().any(|property| self.unset.contains(&property.id())) {
            return wrong("--set and --unset name the same property");
        }
        let mut options = Options::default();
        (options.charset, options.preferred_charset) = (self.encoding, self.prefer_encoding);
        (options.overrides, options.omitted) = (self.set, self.unset);
        Ok(Config {
            inputs: self.inputs,
            takes_gib: self.all,
            destination: match self.out_dir {
                Some(directory) => Destination::Directory(directory),
                None if self.beside => Destination::Beside,
                None if self.check => Destination::Nowhere,
                None => Destination::Collection(self.output.unwrap_or_else(|| "-".into())),
            },
            existing: match (self.force, self.skip_existing) {
                (true, _) => Existing::Replace,
                (_, true) => Existing::Skip,
                _ => Existing::Fail,
            },
            options,
            is_strict: self.strict,
            report: self.report,
            jobs: self.jobs,
            is_quiet: self.quiet,
        })
    }
}
