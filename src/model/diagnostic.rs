//! What relsite tells a user about a problem: where it is, what it is and how to mend it.

use std::fmt;
use std::io;
use std::path::Path;

use crate::model::text;

pub type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing, and no reason for `--strict` to fail.
    Note,
    Warning,
    Error,
}

/// Fields are in the order in which diagnostics are listed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub severity: Severity,
    pub message: String,
    pub remedy: String,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            file: None,
            line: None,
            severity: Severity::Error,
            message: message.into(),
            remedy: remedy.into(),
        }
    }

    pub fn warning(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message, remedy)
        }
    }

    pub fn note(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            severity: Severity::Note,
            ..Self::error(message, remedy)
        }
    }

    /// A failed file operation. `action` completes "cannot …".
    pub fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let remedy = match error.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "free some disk space and run the command again"
            }
            _ => "check the path and its permissions, then run the command again",
        };
        Self::error(format!("cannot {action}: {error}"), remedy).in_file(path.display().to_string())
    }

    pub fn into_warning(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }

    pub fn in_file(self, file: impl Into<String>) -> Self {
        Self {
            file: Some(file.into()),
            ..self
        }
    }

    pub fn on_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    /// All that is printed after the severity.
    pub fn details(&self) -> String {
        // Further lines are indented, so that none can pass for a diagnostic of its own.
        let mut details = text::printable(&self.message).replace('\n', "\n    ");
        if let Some(file) = &self.file {
            details += &format!("\n  --> {}", text::one_line(file));
            if let Some(line) = self.line {
                details += &format!(":{line}");
            }
        }
        details + "\n  help: " + &text::one_line(&self.remedy)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity, self.details())
    }
}

/// "did you mean `x`? " for the candidate closest to a mistyped word, or nothing when none is close.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let typed = text::truncate(typed, 100).to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::osa_distance(&typed, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= typed.len().div_ceil(3))
        .min_by_key(|&(distance, _)| distance)
        .map_or_else(String::new, |(_, candidate)| {
            format!("did you mean `{candidate}`? ")
        })
}
