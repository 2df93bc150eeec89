//! Tells an open page of each build and of its errors, through a WebSocket. `live.js` is the other end.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::time::Duration;

use tungstenite::http::{Request, StatusCode, header};
use tungstenite::protocol::Role;
use tungstenite::{Message, WebSocket};

use super::http;
use super::routes::describe;
use super::state::{SharedState, State};

/// How often the thread of a page looks whether that page has gone.
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub fn connect(
    mut stream: TcpStream,
    request: &Request<()>,
    state: &SharedState,
) -> io::Result<()> {
    let refusal = match tungstenite::handshake::server::create_response(request) {
        Ok(_) if is_from_other_origin(request) => http::refusal(
            StatusCode::FORBIDDEN,
            "Only pages of this preview may connect to live reload.",
        ),
        Ok(agreement) => {
            http::write_head(&mut stream, &agreement)?;
            stream.set_read_timeout(Some(Duration::from_millis(1)))?;
            return keep_informed(
                WebSocket::from_raw_socket(stream, Role::Server, None),
                state,
            )
            .map_err(io::Error::other);
        }
        Err(error) => http::refusal(StatusCode::BAD_REQUEST, &error.to_string()),
    };
    http::write_response(&mut stream, refusal, true)
}

/// Browsers let any page open a socket to any host, so the same-origin rule is ours to keep.
fn is_from_other_origin(request: &Request<()>) -> bool {
    let value_of = |name| {
        request
            .headers()
            .get(name)
            .and_then(|value| value.to_str().ok())
    };
    let Some(origin) = value_of(header::ORIGIN) else {
        return false;
    };
    origin.split_once("://").map(|(_, host)| host) != value_of(header::HOST)
}

fn keep_informed(mut socket: WebSocket<TcpStream>, state: &SharedState) -> tungstenite::Result<()> {
    let mut told = String::new();
    loop {
        let latest = news(&state.get());
        if latest != told {
            socket.send(Message::text(&latest))?;
            told = latest;
        }
        state.wait_while(CHECK_INTERVAL, |state| news(state) == told);
        // A page sends nothing, except to leave.
        match socket.read() {
            Err(tungstenite::Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
            _ => return socket.flush(),
        }
    }
}

fn news(state: &State) -> String {
    serde_json::json!({ "generation": state.generation, "errors": describe(&state.errors), "warnings": state.warnings })
        .to_string()
}
