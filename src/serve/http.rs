//! Answers requests as a static host would, from the site in memory. No request is ever mapped to a disk path.

use std::net::IpAddr;

use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State as Shared};
use axum::http::{HeaderMap, StatusCode, Uri, header, uri::Authority};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use percent_encoding::percent_decode_str;
use tokio::sync::watch::Receiver;

use super::State;
use crate::diagnostic::Diagnostic;
use crate::text::escape_html;

const SCRIPT: &str = "/.relsite/live.js";
const SOCKET: &str = "/.relsite/live";

pub fn router(state: Receiver<State>, is_loopback: bool) -> Router {
    let script = || async {
        (
            [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")],
            include_str!("live.js"),
        )
    };
    let router = Router::new()
        .route(SCRIPT, get(script))
        .route(SOCKET, get(connect))
        .fallback(get(answer))
        .with_state(state);
    if is_loopback {
        router.layer(middleware::from_fn(refuse_foreign_hosts))
    } else {
        router
    }
}

/// A web page can point a name of its own at 127.0.0.1, and would then be able to read unpublished notes.
async fn refuse_foreign_hosts(request: Request, next: Next) -> Response {
    let is_local = |host: &str| {
        let host = host.trim_matches(['[', ']']).to_ascii_lowercase();
        host == "localhost"
            || host.ends_with(".localhost")
            || host
                .parse::<IpAddr>()
                .is_ok_and(|address| address.is_loopback())
    };
    let host = request
        .headers()
        .get(header::HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok());
    if host.is_some_and(|host| is_local(host.host())) {
        return next.run(request).await;
    }
    (
        StatusCode::FORBIDDEN,
        "This preview answers only to localhost. Use --interface to share it.\n",
    )
        .into_response()
}

async fn connect(
    Shared(state): Shared<Receiver<State>>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    // Browsers let any page open a socket to any host, so the same-origin rule is ours to keep.
    if text(header::ORIGIN)
        .is_some_and(|origin| origin.split_once("://").map(|(_, host)| host) != text(header::HOST))
    {
        return StatusCode::FORBIDDEN.into_response();
    }
    upgrade.on_upgrade(|socket| keep_informed(socket, state))
}

async fn keep_informed(mut socket: WebSocket, mut state: Receiver<State>) {
    loop {
        let news = {
            let state = state.borrow_and_update();
            serde_json::json!({ "generation": state.generation, "errors": describe(&state.errors) })
                .to_string()
        };
        let is_open = socket.send(Message::text(news)).await.is_ok()
            && tokio::select! {
                changed = state.changed() => changed.is_ok(),
                _ = socket.recv() => false,
            };
        if !is_open {
            return;
        }
    }
}

async fn answer(Shared(state): Shared<Receiver<State>>, uri: Uri) -> Response {
    let state = state.borrow().clone();
    let response = tokio::task::spawn_blocking(move || respond(&state, &uri)).await;
    response.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn respond(state: &State, uri: &Uri) -> Response {
    let Some(site) = &state.site else {
        return broken(state, &state.errors);
    };
    let redirect = |status, path: &str| {
        let location = uri
            .query()
            .map_or_else(|| path.to_owned(), |query| format!("{path}?{query}"));
        (
            status,
            [
                (header::LOCATION, location.as_str()),
                (header::CACHE_CONTROL, "no-store"),
            ],
        )
            .into_response()
    };
    let base = site.config.base_url.path();
    if base != "/" && (uri.path() == "/" || uri.path() == base.trim_end_matches('/')) {
        return redirect(
            if uri.path() == "/" {
                StatusCode::FOUND
            } else {
                StatusCode::MOVED_PERMANENTLY
            },
            base,
        );
    }
    let found = uri
        .path()
        .strip_prefix(base)
        .map(|path| percent_decode_str(path).decode_utf8_lossy());
    if found
        .as_ref()
        .is_some_and(|path| site.has(&format!("{path}/index.html")))
    {
        return redirect(StatusCode::MOVED_PERMANENTLY, &format!("{}/", uri.path()));
    }
    let file = found.map(|path| {
        if path.is_empty() || path.ends_with('/') {
            format!("{path}index.html")
        } else {
            path.into_owned()
        }
    });
    let (status, file, bytes) = match file
        .as_deref()
        .and_then(|file| Some((file, site.file(file)?)))
    {
        Some((file, bytes)) => (StatusCode::OK, file, bytes),
        None => (
            StatusCode::NOT_FOUND,
            "404.html",
            site.file("404.html").unwrap_or(Ok(Vec::new())),
        ),
    };
    bytes.map_or_else(
        |error| broken(state, &[error]),
        |bytes| send(state, status, file, bytes),
    )
}

/// The page for when there is no page to lay the errors over.
fn broken(state: &State, errors: &[Diagnostic]) -> Response {
    let mut page = String::from(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>The site cannot be built</title><body><pre>",
    );
    escape_html(&mut page, &describe(errors));
    send(
        state,
        StatusCode::INTERNAL_SERVER_ERROR,
        "error.html",
        (page + "</pre></body></html>").into_bytes(),
    )
}

fn send(state: &State, status: StatusCode, file: &str, mut bytes: Vec<u8>) -> Response {
    let kind = mime_guess::from_path(file).first_or_octet_stream();
    if kind == mime_guess::mime::TEXT_HTML {
        let script = format!(
            "<script type=\"module\" src=\"{SCRIPT}?{}\"></script>",
            state.generation
        );
        let at = memchr::memmem::rfind(&bytes, b"</body>").unwrap_or(bytes.len());
        bytes.splice(at..at, script.into_bytes());
    }
    let kind = if kind.type_() == "text" {
        format!("{kind}; charset=utf-8")
    } else {
        kind.to_string()
    };
    (
        status,
        [
            (header::CONTENT_TYPE, kind.as_str()),
            (header::CACHE_CONTROL, "no-store"),
        ],
        bytes,
    )
        .into_response()
}

fn describe(errors: &[Diagnostic]) -> String {
    errors
        .iter()
        .map(Diagnostic::to_string)
        .collect::<Vec<_>>()
        .join("\n\n")
}
