//! The command line, and everything else that touches the outside: loading a site, publishing it and the preview.
//!
//! - **In:** arguments and files.
//! - **Out:** results on standard output, all else on standard error, and the output folder.
//! - **Invariant:** no answer is decided here. Commands only put answers into words and JSON.

mod arguments;
mod ask;
mod audit;
mod build;
mod choice;
mod coverage;
mod diff;
mod directory;
mod explain;
mod export;
mod has;
mod import;
mod init;
mod load;
mod publish;
mod search;
mod serve;
mod show;
mod terminal;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::arguments::{Arguments, Command, Import};
use self::ask::Lookup;
use self::terminal::Terminal;
use crate::cli::load::{Loaded, Loader};
use crate::model::diagnostic::{Diagnostic, Severity};
use crate::model::notes::Drafts;
use crate::read::source::SourceFiles;

/// Why a command did not finish.
enum Failure {
    Problem(Diagnostic),
    /// The problems are on the terminal already.
    Reported,
    /// The answer is on the terminal, and it is not "all clear".
    NotClear,
    Output(io::Error),
}

type Outcome<T = ()> = Result<T, Failure>;

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let Arguments {
        root,
        quiet,
        command,
    } = Arguments::parse();
    let terminal = Terminal { is_quiet: quiet };
    // A script must be able to tell an answer that it does not like from no answer, as with `grep`.
    let status_of_failure = match &command {
        Command::Has(_) | Command::Audit(_) => ExitCode::from(2),
        Command::Diff(options) if !options.fail_on.is_empty() => ExitCode::from(2),
        _ => ExitCode::FAILURE,
    };
    let outcome = run_command(command, root, terminal);
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::NotClear) => return ExitCode::FAILURE,
        // Whoever closed the pipe has read enough.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Output(error)) => terminal.diagnostics(&[Diagnostic::io(
            "write the result",
            Path::new("standard output"),
            &error,
        )]),
        Err(Failure::Problem(problem)) => terminal.diagnostics(&[problem]),
        Err(Failure::Reported) => {}
    }
    status_of_failure
}

fn run_command(command: Command, root: PathBuf, terminal: Terminal) -> Outcome {
    match command {
        Command::Init { dir } => init::run(&root, &dir.unwrap_or_default(), terminal),
        Command::Build(options) => build::build(&root, options, terminal),
        Command::Check(options) => build::check(&root, &options, terminal),
        Command::Serve(options) => serve::command::run(root, &options, terminal),
        Command::Search(options) => {
            search::run(load_for_question(&root, terminal)?, &options, terminal)
        }
        Command::Diff(options) => {
            let source_files = SourceFiles::of(&root);
            diff::run(
                load_without_errors(&source_files, terminal)?,
                &source_files.config.base_url,
                &options,
                terminal,
            )
        }
        Command::Show(options) => {
            let source_files = SourceFiles::of(&root);
            show::run(
                load_without_errors(&source_files, terminal)?,
                &source_files.config,
                &options,
            )
        }
        Command::Has(options) => {
            let lookup = Lookup::open(options.asking.site.as_deref(), &root, terminal)?;
            has::run(&lookup, &options)
        }
        Command::Audit(options) => {
            let input = options.file.as_deref().map(audit::read_input).transpose()?;
            let lookup = Lookup::open(options.asking.site.as_deref(), &root, terminal)?;
            audit::run(&lookup, input.as_deref(), &options)
        }
        Command::Import(Import::Git(options)) => import::run(&root, &options, terminal),
        Command::Export => export::run(load_for_export(&root, terminal)?),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "relsite", &mut script);
            terminal::print(|out| out.write_all(&script))
        }
    }
}

/// Reads a site for a command that ends the process.
fn load(source_files: &SourceFiles) -> Loaded {
    let mut loader = Loader::default();
    let loaded = loader.load(source_files, Drafts::LeftOut);
    std::mem::forget(loader);
    loaded
}

fn load_for_question(root: &Path, terminal: Terminal) -> Outcome<&'static Loaded> {
    load_without_errors(&SourceFiles::of(root), terminal)
}

/// A question prints its answer alone, so the warnings about the notes are only counted.
fn load_without_errors(source_files: &SourceFiles, terminal: Terminal) -> Outcome<&'static Loaded> {
    let loaded = load_for_good(source_files);
    if loaded.diagnostics.iter().any(Diagnostic::is_error) {
        terminal.verdict(&loaded.diagnostics, false)?;
    }
    terminal.count_warnings(loaded.diagnostics.len());
    Ok(loaded)
}

fn load_for_export(root: &Path, terminal: Terminal) -> Outcome<&'static Loaded> {
    let loaded = load_for_good(&SourceFiles::of(root));
    terminal.verdict(&loaded.diagnostics, false)?;
    Ok(loaded)
}

/// It is never freed, since the process ends sooner without that.
fn load_for_good(source_files: &SourceFiles) -> &'static Loaded {
    let mut loaded = load(source_files);
    // Notes are about publishing.
    loaded
        .diagnostics
        .retain(|it| it.severity != Severity::Note);
    Box::leak(Box::new(loaded))
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self::Problem(problem)
    }
}
