//! The preview: a site in memory, rebuilt when its files change and answered over HTTP.

pub mod command;
mod http;
mod live;
mod rebuild;
mod routes;
mod state;
mod watch;

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use self::rebuild::Rebuilder;
use self::state::SharedState;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::site::Site;

const FIRST_PORT: u16 = 1111;
const PORTS_TRIED: u16 = 100;
/// After a failure to accept a connection, such as having too many open files.
const PAUSE: Duration = Duration::from_millis(100);

pub struct Options {
    pub root: PathBuf,
    pub interface: IpAddr,
    pub port: Option<u16>,
    pub polls: bool,
}

/// What the preview tells the terminal.
pub enum Event<'a> {
    Listening {
        url: &'a str,
    },
    Built {
        site: &'a Site,
        /// `None` where the archive was kept as it is.
        notes_read: Option<usize>,
        time: Duration,
        is_first: bool,
    },
    Problems(&'a [Diagnostic]),
}

/// Serves until Ctrl-C, which ends the process. The preview writes nothing, so nothing has to be finished first.
pub fn run(options: Options, report: impl Fn(Event) + Send + 'static) -> Result<()> {
    let listener = listen(options.interface, options.port)?;
    let address = listener.local_addr().map_err(|error| failure(&error))?;
    let state = Arc::new(SharedState::default());
    let mut rebuilder = Rebuilder::new(options.root, options.polls, Arc::clone(&state))?;
    rebuilder.refresh(&report);

    let always = Arc::new(AtomicBool::new(true));
    signal_hook::flag::register_conditional_shutdown(signal_hook::consts::SIGINT, 0, always)
        .map_err(|error| failure(&error))?;
    report(Event::Listening {
        url: &url(address, &state),
    });
    thread::spawn(move || rebuilder.follow_edits(&report));
    loop {
        let state = Arc::clone(&state);
        let answering = listener.accept().and_then(|(stream, _)| {
            thread::Builder::new()
                .spawn(move || routes::answer(stream, &state, address.ip().is_loopback()))
        });
        if answering.is_err() {
            thread::sleep(PAUSE);
        }
    }
}

fn url(address: SocketAddr, state: &SharedState) -> String {
    let site = state.get().site;
    let path = site
        .as_ref()
        .map_or("/", |site| site.config.base_url.path());
    if address.ip().is_unspecified() {
        format!("http://localhost:{}{path}", address.port())
    } else {
        format!("http://{address}{path}")
    }
}

/// On the port that was asked for, or else on the first free one.
fn listen(interface: IpAddr, port: Option<u16>) -> Result<TcpListener> {
    let last_port = port.unwrap_or(FIRST_PORT + PORTS_TRIED);
    let mut address = SocketAddr::new(interface, port.unwrap_or(FIRST_PORT));
    loop {
        let error = match TcpListener::bind(address) {
            Ok(listener) => return Ok(listener),
            Err(error) => error,
        };
        // Windows denies the ports that it has reserved.
        let is_taken = matches!(
            error.kind(),
            ErrorKind::AddrInUse | ErrorKind::PermissionDenied
        );
        if !is_taken || address.port() == last_port {
            return Err(Diagnostic::error(
                format!("cannot listen on {address}: {error}"),
                "choose another --port or --interface",
            ));
        }
        address.set_port(address.port() + 1);
    }
}

fn failure(error: &io::Error) -> Diagnostic {
    Diagnostic::error(
        format!("the server failed: {error}"),
        "run `relsite serve` again",
    )
}
