//! `relsite serve`.

use std::path::PathBuf;

use crate::cli::Outcome;
use crate::cli::arguments::Serve;
use crate::cli::serve::{self, Event, Options};
use crate::cli::terminal::{self, Terminal, contents};
use crate::model::diagnostic::Diagnostic;
use crate::model::text::count;

pub fn run(root: PathBuf, options: &Serve, terminal: Terminal) -> Outcome {
    let opens = options.open;
    let report = move |event: Event| match event {
        Event::Listening { url } => announce(url, opens, terminal),
        Event::Built {
            site,
            notes_read,
            time,
            is_first,
        } => {
            let verb = if is_first { "Read" } else { "Rebuilt" };
            let contents = contents(site.archive());
            let git_change = match notes_read {
                Some(notes) => format!("{} parsed", count(notes, "note")),
                None => "0 notes parsed, nothing relinked".into(),
            };
            terminal.status(&format!(
                "{verb} {contents} in {} ms, {git_change}",
                time.as_millis()
            ));
        }
        // The preview goes on whatever the verdict.
        Event::Problems(diagnostics) => drop(terminal.verdict(diagnostics, false)),
    };
    let options = Options {
        root,
        interface: options.interface,
        port: options.port,
        polls: options.poll,
    };
    Ok(serve::run(options, report)?)
}

fn announce(url: &str, opens: bool, terminal: Terminal) {
    // The preview goes on even if nobody reads its URL.
    terminal::print(|out| writeln!(out, "{url}")).ok();
    terminal.status("Watching for changes. Press Ctrl-C to stop.");
    if opens && let Err(error) = open::that_detached(url) {
        let warning = Diagnostic::warning(
            format!("cannot open a browser: {error}"),
            format!("open {url} in your browser"),
        );
        terminal.diagnostics(&[warning]);
    }
}
