//! What relsite prints, and in which colours. anstream drops the colours for a pipe and for `NO_COLOR`.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Failure, Outcome};
use crate::link::Archive;
use crate::model::diagnostic::{Diagnostic, Severity};
use crate::model::text::{count, printable};

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

#[derive(Clone, Copy)]
pub struct Terminal {
    pub is_quiet: bool,
}

impl Terminal {
    pub fn status(self, message: &str) {
        if !self.is_quiet {
            to_standard_error(&format!("{}\n", printable(message)));
        }
    }

    pub fn diagnostics(self, diagnostics: &[Diagnostic]) {
        let mut text = String::new();
        for diagnostic in diagnostics {
            let colour = match diagnostic.severity {
                Severity::Note if self.is_quiet => continue,
                Severity::Note => AnsiColor::Cyan,
                Severity::Warning => AnsiColor::Yellow,
                Severity::Error => AnsiColor::Red,
            };
            let style = colour.on_default().bold();
            let severity = diagnostic.severity;
            text += &format!("{style}{severity}{style:#}: {}\n", diagnostic.details());
        }
        to_standard_error(&text);
    }

    pub fn count_warnings(self, warnings: usize) {
        if warnings > 0 {
            let style = AnsiColor::Yellow.on_default().bold();
            let warnings = count(warnings, "warning");
            to_standard_error(&format!(
                "{style}warning{style:#}: the site has {warnings}; run `relsite check` for the details\n"
            ));
        }
    }

    /// Prints the diagnostics, and fails if there is an error or, when strict, a warning.
    pub fn verdict(self, diagnostics: &[Diagnostic], is_strict: bool) -> Outcome {
        self.diagnostics(diagnostics);
        let how_many = |severity| {
            diagnostics
                .iter()
                .filter(|it| it.severity == severity)
                .count()
        };
        match (how_many(Severity::Error), how_many(Severity::Warning)) {
            (0, warnings @ 1..) if is_strict => self.status(&format!(
                "Failed: {}, and --strict treats warnings as errors",
                count(warnings, "warning")
            )),
            (0, _) => return Ok(()),
            (errors, warnings) => self.status(&format!(
                "Failed: {}, {}",
                count(errors, "error"),
                count(warnings, "warning")
            )),
        }
        Err(Failure::Reported)
    }

    pub fn steps(self) -> Steps {
        let style =
            ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("a valid template");
        Steps {
            terminal: self,
            bar: self.progress("").with_style(style),
        }
    }

    /// It is drawn only on a terminal.
    pub fn progress(self, message: &'static str) -> ProgressBar {
        let bar = if self.is_quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::no_length()
        };
        let style =
            ProgressStyle::with_template("{spinner} {msg} {bar:30}").expect("a valid template");
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        bar.with_style(style)
            .with_message(message)
            .with_finish(indicatif::ProgressFinish::AndClear)
    }
}

/// The steps of work that may take long.
pub struct Steps {
    terminal: Terminal,
    bar: ProgressBar,
}

impl Steps {
    /// A log has no spinner, so there each step is a line.
    pub fn begin(&self, step: &str) {
        if self.bar.is_hidden() {
            self.terminal.status(step);
        }
        self.bar.set_message(step.to_owned());
    }
}

/// If this fails, there is nowhere left to say so.
fn to_standard_error(text: &str) {
    anstream::stderr().write_all(text.as_bytes()).ok();
}

/// Writes a command's result to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, anstream::stdout().lock());
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(Failure::Output)
}

/// The same for an answer that the exit status gives too, even where the reader of a pipe has stopped reading.
pub fn print_answer(
    is_clear: bool,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome {
    match print(write) {
        Err(Failure::Output(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Output(error))
        }
        _ if is_clear => Ok(()),
        _ => Err(Failure::NotClear),
    }
}

/// "25 releases, 310 changes and 88 issues".
pub fn contents(archive: &Archive) -> String {
    format!(
        "{}, {} and {}",
        count(archive.catalog.releases.len(), "release"),
        count(archive.changes.all.len(), "change"),
        count(archive.issues.all.len(), "issue")
    )
}
