//! Answers requests as a static host would, from the site in memory. No request is ever mapped to a disk path.

use std::io;
use std::net::{IpAddr, TcpStream};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tungstenite::http::uri::Authority;
use tungstenite::http::{Method, Request, Response, StatusCode, Uri, header};

use super::http::{self, Body};
use super::live;
use super::state::{SharedState, State};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::escape_html;
use crate::site::answers;
use crate::site::{Resource, Site, data};

const SCRIPT: &str = "/.relsite/live.js";
const SOCKET: &str = "/.relsite/live";
/// A search waits for a build that is under way, since the index before it may give a wrong answer.
const LONGEST_BUILD: Duration = Duration::from_secs(120);

/// An error means that the client went away.
pub fn answer(mut stream: TcpStream, state: &SharedState, is_loopback: bool) -> io::Result<()> {
    let Some(request) = http::read_request(&mut stream)? else {
        return http::write_response(
            &mut stream,
            http::refusal(StatusCode::BAD_REQUEST, "This is not a valid HTTP request."),
            true,
        );
    };
    let response = if is_loopback && !is_for_localhost(&request) {
        http::refusal(
            StatusCode::FORBIDDEN,
            "This preview only accepts requests for localhost. Use --interface to share the preview.",
        )
    } else if !matches!(*request.method(), Method::GET | Method::HEAD) {
        http::refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "This preview only accepts GET and HEAD requests.",
        )
    } else if request.uri().path() == SOCKET {
        return live::connect(stream, &request, state);
    } else if request.uri().path() == SCRIPT {
        http::response(
            StatusCode::OK,
            "text/javascript; charset=utf-8",
            Body::Bytes(include_bytes!("live.js").into()),
        )
    } else {
        let path = request.uri().path();
        if path.ends_with(data::MANIFEST) || path.ends_with(answers::MANIFEST) {
            state.wait_while(LONGEST_BUILD, |state| state.is_outdated);
        }
        from_state(&state.get(), request.uri())
    };
    http::write_response(&mut stream, response, request.method() != Method::HEAD)
}

/// A web page can point a name of its own at 127.0.0.1, and would then be able to read unpublished notes.
fn is_for_localhost(request: &Request<()>) -> bool {
    let Some(value) = request.headers().get(header::HOST) else {
        return false;
    };
    let Ok(authority) = Authority::try_from(value.as_bytes()) else {
        return false;
    };
    let host = authority
        .host()
        .trim_matches(['[', ']'])
        .to_ascii_lowercase();
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse::<IpAddr>().is_ok_and(|url| url.is_loopback())
}

fn from_state(state: &State, uri: &Uri) -> Response<Body> {
    let Some(site) = &state.site else {
        return broken(state, &state.errors);
    };
    from_site(state, site, uri).unwrap_or_else(|error| broken(state, &[error]))
}

fn from_site(state: &State, site: &Site, uri: &Uri) -> Result<Response<Body>> {
    let redirect = |status, path: &str| match uri.query() {
        Some(query) => http::redirect(status, &format!("{path}?{query}")),
        None => http::redirect(status, path),
    };
    let base = site.config.base_url.path();
    if let Some(path) = uri.path().strip_prefix(base) {
        let mut file = percent_decode_str(path).decode_utf8_lossy().into_owned();
        if site.has(&format!("{file}/index.html")) {
            return Ok(redirect(
                StatusCode::MOVED_PERMANENTLY,
                &format!("{}/", uri.path()),
            ));
        }
        if file.is_empty() || file.ends_with('/') {
            file.push_str("index.html");
        }
        if let Some(resource) = site.file(&file)? {
            return send(state, StatusCode::OK, &file, resource);
        }
        if let Some(index) = &state.index
            && let Some(bytes) = index.file(&file)?
        {
            return send(state, StatusCode::OK, &file, Resource::Bytes(bytes));
        }
    } else if uri.path() == "/" {
        return Ok(redirect(StatusCode::FOUND, base));
    } else if uri.path() == base.trim_end_matches('/') {
        return Ok(redirect(StatusCode::MOVED_PERMANENTLY, base));
    }
    let not_found = site.file("404.html")?.expect("every site has this page");
    send(state, StatusCode::NOT_FOUND, "404.html", not_found)
}

fn send(
    state: &State,
    status: StatusCode,
    file: &str,
    resource: Resource,
) -> Result<Response<Body>> {
    let kind = mime_guess::from_path(file).first_or_octet_stream();
    let body = match resource {
        Resource::Bytes(page) if kind == mime_guess::mime::TEXT_HTML => {
            with_live_script(state, page)
        }
        Resource::Bytes(bytes) => Body::Bytes(bytes),
        Resource::Attachment(file) => Body::File(file.open()?),
    };
    let charset = if kind.type_() == "text" {
        "; charset=utf-8"
    } else {
        ""
    };
    Ok(http::response(status, &format!("{kind}{charset}"), body))
}

/// The page for when there is no page to lay the errors over.
fn broken(state: &State, errors: &[Diagnostic]) -> Response<Body> {
    let mut page = String::from("<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">");
    page.push_str("<title>The site cannot be built</title><body><pre>");
    escape_html(&mut page, &describe(errors));
    page.push_str("</pre></body></html>");
    http::response(
        StatusCode::INTERNAL_SERVER_ERROR,
        "text/html; charset=utf-8",
        with_live_script(state, page.into()),
    )
}

/// The script goes after the page's end, where browsers take it as part of the body, so the page is never searched.
fn with_live_script(state: &State, mut page: Vec<u8>) -> Body {
    page.extend(
        format!(
            "<script type=\"module\" src=\"{SCRIPT}?{}\"></script>",
            state.generation
        )
        .bytes(),
    );
    Body::Bytes(page)
}

pub fn describe(errors: &[Diagnostic]) -> String {
    errors
        .iter()
        .map(Diagnostic::to_string)
        .collect::<Vec<_>>()
        .join("\n\n")
}
