//! `relsite serve`.

use std::path::PathBuf;

use super::Outcome;
use super::arguments::Serve;
use super::terminal::{self, Terminal, contents};
use crate::diagnostic::Diagnostic;
use crate::serve::{self, Event, Options};
use crate::text::count;

pub fn run(root: PathBuf, options: &Serve, terminal: Terminal) -> Outcome {
    let opens = options.open;
    let report = move |event: Event| match event {
        Event::Listening { url } => {
            _ = terminal::print(|out| writeln!(out, "{url}"));
            terminal.status("Watching for changes. Press Ctrl-C to stop.");
            if let Some(Err(error)) = opens.then(|| open::that_detached(url)) {
                terminal.diagnostics(&[Diagnostic::warning(
                    format!("cannot open a browser: {error}"),
                    format!("open {url} yourself"),
                )]);
            }
        }
        Event::Built {
            site,
            parsed,
            time,
            is_first,
        } => {
            let verb = if is_first { "Read" } else { "Rebuilt" };
            terminal.status(&format!(
                "{verb} {} in {} ms, {} parsed",
                contents(&site.archive),
                time.as_millis(),
                count(parsed, "note")
            ));
        }
        Event::Problems(diagnostics) => _ = terminal.verdict(diagnostics, false),
    };
    Ok(serve::run(
        Options {
            root,
            interface: options.interface,
            port: options.port,
            polls: options.poll,
        },
        report,
    )?)
}
