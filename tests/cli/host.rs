//! A static host on loopback, under a sub-path.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::driver::Site;

pub struct Host {
    pub url: String,
    /// The first line of each request.
    pub requests: Arc<Mutex<Vec<String>>>,
}

impl Host {
    pub fn of(site: &Site) -> Self {
        let files = site.output();
        Self::answering(move |path| match files.get(path) {
            Some(bytes) => response("200 OK", bytes),
            None => response("404 Not Found", b"Not found"),
        })
    }

    /// `respond` takes a path inside the site, and gives all the bytes of the response. The host also acts as a proxy
    /// that has the same site for every URL.
    pub fn answering(mut respond: impl FnMut(&str) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = Self {
            url: format!("http://{}/some/where/", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = Arc::clone(&host.requests);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
                while let Some(first) = lines.next() {
                    lines.find(String::is_empty);
                    requests.lock().unwrap().push(first.clone());
                    if first.starts_with("CONNECT") {
                        (&stream).write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok();
                        continue;
                    }
                    let target = first.split(' ').nth(1).unwrap();
                    let path = target.split_once("/some/where/").map_or("", |it| it.1);
                    // A client that has had enough closes the connection.
                    (&stream).write_all(&respond(path)).ok();
                    break;
                }
            }
        });
        host
    }

    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

pub fn response(status: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n");
    [head.as_bytes(), body].concat()
}
