//! As much of HTTP as a preview needs: one request on each connection, with no body. `httparse` reads it.

use std::fs;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use percent_encoding::{CONTROLS, utf8_percent_encode};
use tungstenite::http::{Request, Response, StatusCode, header};

/// Browsers send a few kilobytes, most of it the cookies of other programs on localhost.
const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
/// A client that is silent for this long gives up its thread.
const PATIENCE: Duration = Duration::from_secs(60);

pub enum Body {
    Bytes(Vec<u8>),
    File(fs::File),
}

/// `None` for what is no HTTP, or is too long.
pub fn read_request(stream: &mut TcpStream) -> io::Result<Option<Request<()>>> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let mut head = vec![0; MAX_HEAD_BYTES];
    let mut length = 0;
    while length < head.len() {
        match stream.read(&mut head[length..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            more => length += more,
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        match parsed.parse(&head[..length]) {
            Ok(httparse::Status::Partial) => {}
            Ok(httparse::Status::Complete(_)) => return Ok(request(&parsed)),
            Err(_) => break,
        }
    }
    Ok(None)
}

fn request(parsed: &httparse::Request) -> Option<Request<()>> {
    let mut request = Request::builder().method(parsed.method?).uri(parsed.path?);
    for header in parsed.headers.iter() {
        request = request.header(header.name, header.value);
    }
    request.body(()).ok()
}

pub fn response(status: StatusCode, content_type: &str, body: Body) -> Response<Body> {
    let response = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, content_type);
    response.body(body).expect("a media type is a valid header")
}

pub fn refusal(status: StatusCode, reason: &str) -> Response<Body> {
    response(
        status,
        "text/plain; charset=utf-8",
        Body::Bytes(format!("{reason}\n").into()),
    )
}

/// A client may send letters outside ASCII as they are, and a header cannot have them.
pub fn redirect(status: StatusCode, location: &str) -> Response<Body> {
    let response = Response::builder().status(status).header(
        header::LOCATION,
        utf8_percent_encode(location, CONTROLS).to_string(),
    );
    response
        .body(Body::Bytes(Vec::new()))
        .expect("an encoded address is a valid header")
}

pub fn write_response(
    stream: &mut TcpStream,
    response: Response<Body>,
    has_body: bool,
) -> io::Result<()> {
    let (mut head, body) = response.into_parts();
    let length = match &body {
        Body::Bytes(bytes) => bytes.len() as u64,
        Body::File(file) => file.metadata()?.len(),
    };
    head.headers.insert(header::CONTENT_LENGTH, length.into());
    head.headers.insert(
        header::CACHE_CONTROL,
        header::HeaderValue::from_static("no-store"),
    );
    head.headers.insert(
        header::CONNECTION,
        header::HeaderValue::from_static("close"),
    );
    write_head(stream, &Response::from_parts(head, ()))?;
    match body {
        _ if !has_body => Ok(()),
        Body::Bytes(bytes) => stream.write_all(&bytes),
        Body::File(file) => io::copy(&mut file.take(length), stream).map(drop),
    }
}

pub fn write_head(stream: &mut TcpStream, response: &Response<()>) -> io::Result<()> {
    let mut head = Vec::new();
    tungstenite::handshake::server::write_response(&mut head, response)
        .map_err(io::Error::other)?;
    stream.write_all(&head)
}
