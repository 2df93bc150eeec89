//! The preview: a site in memory, rebuilt when its files change and answered over HTTP.

mod http;
mod watch;

use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::watch as channel;

use self::watch::Watcher;
use crate::diagnostic::{Diagnostic, Result};
use crate::load::Loader;
use crate::notes::Drafts;
use crate::site::Site;
use crate::source::{File, Survey};

const FIRST_PORT: u16 = 1111;
const PORTS_TRIED: u16 = 100;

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
        parsed: usize,
        time: Duration,
        is_first: bool,
    },
    Problems(&'a [Diagnostic]),
}

/// What the browser is shown.
#[derive(Clone, Default)]
struct State {
    /// The last site that built.
    site: Option<Arc<Site>>,
    /// Differs for each site, also across restarts, so that an open page knows when it is old.
    generation: String,
    errors: Vec<Diagnostic>,
}

/// Serves until Ctrl-C.
pub fn run(options: Options, report: impl Fn(Event) + Send + 'static) -> Result<()> {
    let listener = listen(options.interface, options.port)?;
    let address = listener.local_addr().map_err(|error| failure(&error))?;
    let mut watcher = Watcher::new(&options.root, options.polls)?;
    let (sender, receiver) = channel::channel(State::default());
    let mut builder = Builder {
        root: options.root,
        loader: Loader::default(),
        elsewhere: Vec::new(),
        seen: None,
        state: sender,
    };
    builder.refresh(&mut watcher, &report);

    let host = if address.ip().is_unspecified() {
        format!("localhost:{}", address.port())
    } else {
        address.to_string()
    };
    let path = receiver
        .borrow()
        .site
        .as_ref()
        .map_or("/".into(), |site| site.config.base_url.path().to_owned());
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| failure(&error))?;
    let served = runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let announce = async {
            report(Event::Listening {
                url: &format!("http://{host}{path}"),
            });
            std::thread::spawn(move || {
                loop {
                    watcher.wait();
                    builder.refresh(&mut watcher, &report);
                }
            });
            axum::serve(listener, http::router(receiver, address.ip().is_loopback())).await
        };
        // In this order, Ctrl-C is handled before anyone is told that there is something to stop.
        tokio::select! {
            biased;
            stopped = tokio::signal::ctrl_c() => stopped,
            served = announce => served,
        }
    });
    runtime.shutdown_background();
    served.map_err(|error| failure(&error))
}

fn listen(interface: IpAddr, port: Option<u16>) -> Result<TcpListener> {
    let mut ports = port
        .map_or(FIRST_PORT..=FIRST_PORT + PORTS_TRIED, |port| port..=port)
        .peekable();
    loop {
        let address = SocketAddr::new(interface, ports.next().unwrap_or_default());
        match TcpListener::bind(address)
            .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
        {
            // Windows denies the ports that it has reserved.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::AddrInUse | ErrorKind::PermissionDenied
                ) && ports.peek().is_some() => {}
            bound => {
                return bound.map_err(|error| {
                    Diagnostic::error(
                        format!("cannot listen on {address}: {error}"),
                        "choose another --port or --interface",
                    )
                });
            }
        }
    }
}

fn failure(error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("the server failed: {error}"), "start it again")
}

struct Builder {
    root: PathBuf,
    loader: Loader,
    /// What is watched besides the site's own folders.
    elsewhere: Vec<PathBuf>,
    /// What the last build was made from.
    seen: Option<(Vec<File>, Vec<Diagnostic>)>,
    state: channel::Sender<State>,
}

impl Builder {
    /// Every file is watched before it is looked at, so that no edit falls between the two.
    fn survey(&mut self, watcher: &mut Watcher) -> Survey {
        loop {
            watcher.follow(&self.elsewhere);
            let survey = Survey::of(&self.root);
            if survey.elsewhere == self.elsewhere {
                return survey;
            }
            self.elsewhere = survey.elsewhere;
        }
    }

    /// Builds again if the files differ from last time. An event is only a reason to look, so one edit is one
    /// build however many events it causes.
    fn refresh(&mut self, watcher: &mut Watcher, report: &impl Fn(Event)) {
        let start = Instant::now();
        let survey = self.survey(watcher);
        let now = Some((
            survey.files().cloned().collect(),
            survey.diagnostics.clone(),
        ));
        if self.seen == now {
            return;
        }
        let is_first = std::mem::replace(&mut self.seen, now).is_none();

        let loaded = self.loader.load(&survey, Drafts::Shown);
        let mut diagnostics = loaded.diagnostics;
        let checked = |site: Site| {
            if survey.theme.is_empty() {
                Ok(site)
            } else {
                site.try_templates().map(|()| site)
            }
        };
        let built = (!diagnostics.iter().any(Diagnostic::is_error))
            .then(|| Site::new(&survey, loaded.archive).and_then(checked));
        let site = built
            .and_then(|site| site.map_err(|error| diagnostics.push(error)).ok())
            .map(Arc::new);

        let mut state = self.state.borrow().clone();
        state.errors = diagnostics
            .iter()
            .filter(|it| it.is_error())
            .cloned()
            .collect();
        if site.is_some() {
            state.site.clone_from(&site);
            state.generation = jiff::Timestamp::now().as_nanosecond().to_string();
        }
        // The old site is freed after the new one is up, so that nobody waits for it.
        let old = self.state.send_replace(state);
        report(Event::Problems(&diagnostics));
        site.inspect(|site| {
            report(Event::Built {
                site,
                parsed: loaded.parsed,
                time: start.elapsed(),
                is_first,
            })
        });
        drop(old);
    }
}
