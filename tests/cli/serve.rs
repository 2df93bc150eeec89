//! `relsite serve`, over HTTP on loopback. Reloading in a real browser is among the browser tests.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::driver::{Site, has, lacks};

struct Server {
    child: Child,
    url: String,
    address: String,
    messages: Receiver<String>,
}

impl Server {
    fn start(site: &Site, options: &[&str]) -> Self {
        let mut command = site.command(&[&["serve"], options].concat());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        std::thread::spawn(move || {
            stderr
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let url = line[line.find("http://").unwrap()..].to_owned();
        Self {
            child,
            address: url.split('/').nth(2).unwrap().to_owned(),
            url,
            messages,
        }
    }

    /// The whole response. A client library would tidy the paths that these tests send on purpose.
    fn request(&self, method: &str, path: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(
            stream,
            "{method} {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.request("GET", path, &self.address)
    }

    /// The next line of the terminal that has `part`.
    fn wait_for(&self, part: &str) -> String {
        let lines = std::iter::from_fn(|| self.messages.recv_timeout(Duration::from_secs(60)).ok());
        lines
            .into_iter()
            .find(|line| line.contains(part))
            .unwrap_or_else(|| panic!("no {part:?} came"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn it_behaves_like_a_host_and_touches_no_output() {
    let site = Site::of("## 1.0.0\n- a change\n");
    site.write("config.toml", "base_url = \"https://example.org/r/\"");
    site.write("content/shop/1.1.0.md", "+++\ndraft = true\n+++\n- a plan");
    let server = Server::start(&site, &["--port", "0"]);
    assert_eq!(server.url, format!("http://{}/r/", server.address));
    has(&server.address, &["127.0.0.1:"]);
    has(
        &server.get("/r/releases/shop/1.0.0/"),
        &["200 OK", "text/html; charset=utf-8", "a change"],
    );
    has(&server.get("/r/releases/shop/1.1.0/"), &["This is a draft"]);
    has(
        &server.get("/r/releases/shop?a=b"),
        &["301", "location: /r/releases/shop/?a=b"],
    );
    has(&server.get("/"), &["302", "location: /r/"]);
    has(
        &server.get("/r/search/index.json"),
        &["200 OK", "application/json"],
    );
    has(
        &server.get("/r/deep/and/lost"),
        &["404 Not Found", "Page not found"],
    );
    let head = server.request("HEAD", "/r/", "localhost");
    assert!(
        head.contains("200 OK") && head.ends_with("\r\n\r\n"),
        "{head}"
    );
    assert!(!site.path("public").exists());
}

#[test]
fn it_answers_nothing_outside_the_site_and_no_foreign_host() {
    let site = Site::new(&[
        ("content/1.0.0.md", "- a change"),
        ("private.txt", "secret"),
    ]);
    let server = Server::start(&site, &["--port", "0"]);
    let absolute = format!("/{}", site.path("private.txt").display());
    for path in [
        "/private.txt",
        "/../private.txt",
        "/%2e%2e/private.txt",
        "/assets/..%2f..%2fprivate.txt",
        &absolute,
    ] {
        let response = server.get(path);
        has(&response, &["404 Not Found"]);
        lacks(&response, &["secret"]);
    }
    has(
        &server.request("GET", "/", "localhost.evil.example"),
        &["403"],
    );
}

#[test]
fn it_moves_on_from_a_busy_port_unless_one_was_asked_for() {
    let site = Site::of("## 1.0.0\n");
    let (first, second) = (Server::start(&site, &[]), Server::start(&site, &[]));
    assert_ne!(first.address, second.address);
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    site.run(&[
        "serve",
        "--port",
        &busy.local_addr().unwrap().port().to_string(),
    ])
    .fails(&["cannot listen", "--port"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_it_cleanly() {
    let site = Site::of("## 1.0.0\n");
    let mut server = Server::start(&site, &["--port", "0"]);
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", server.child.id())])
        .status()
        .unwrap();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
}

/// Each step changes the count of releases, so a rebuild too many would be met by the wrong step.
fn follows_edits(options: &[&str]) {
    let site = Site::new(&[
        ("content/a.md", "## 1.0.0\n"),
        ("content/b.md", "## 2.0.0\n"),
    ]);
    let server = Server::start(&site, options);
    let rebuilds = |parts: &[&str]| has(&server.wait_for("Rebuilt"), parts);
    let save = |name: &str, text: &str| {
        site.write("content/.save.tmp", text);
        fs::rename(site.path("content/.save.tmp"), site.path(name)).unwrap();
    };
    save("content/a.md", "## 1.0.0\n## 1.1.0\n");
    rebuilds(&["3 releases", "1 note parsed"]);
    has(
        &server.get("/releases/main/1.1.0/"),
        &["200 OK", "<h1>main 1.1.0"],
    );
    ["content/.a.md.swp", "content/a.md~", "content/4913"]
        .iter()
        .for_each(|name| site.write(name, "an editor's"));
    site.write("draft/c.md", "## 3.0.0\n- fresh\n");
    fs::rename(site.path("draft"), site.path("content/new")).unwrap();
    rebuilds(&["4 releases", "1 note parsed"]);
    save("content/new/c.md", "## 3.0.0\n## 3.1.0\n");
    rebuilds(&["5 releases"]);
    fs::remove_file(site.path("content/b.md")).unwrap();
    rebuilds(&["4 releases", "0 notes parsed"]);
    save("config.toml", "title = \"Late\"");
    rebuilds(&["nothing relinked"]);
    has(&server.get("/"), &["<h1>Late</h1>"]);
    site.write("draft/default/templates/home.html", "first");
    fs::rename(site.path("draft"), site.path("themes")).unwrap();
    rebuilds(&[]);
    save("themes/default/templates/home.html", "second");
    rebuilds(&["nothing relinked"]);
    has(&server.get("/"), &["second"]);
    save(
        "themes/default/templates/home.html",
        "{{ projects[0].project.title }}",
    );
    rebuilds(&["nothing relinked"]);
    save("config.toml", "projects.main.title = \"Till\"");
    lacks(&server.wait_for("0 notes parsed"), &["nothing relinked"]);
    has(&server.get("/"), &["Till"]);
    save("config.toml", "projects.new.repository = \"acme/till\"");
    rebuilds(&["1 note parsed"]);
}

#[test]
fn each_edit_causes_one_rebuild() {
    follows_edits(&["--port", "0"]);
}

#[test]
fn polling_sees_the_same_edits() {
    follows_edits(&["--port", "0", "--poll"]);
}

#[test]
fn a_broken_site_says_why_and_keeps_the_last_good_one() {
    let site = Site::new(&[("content/1.0.0.md", "+++\ndate = soon\n+++\n")]);
    let server = Server::start(&site, &["--port", "0"]);
    server.wait_for("content/1.0.0.md:2");
    has(&server.get("/"), &["500", "content/1.0.0.md:2"]);
    site.write("content/1.0.0.md", "- mended");
    server.wait_for("1 change");
    site.write("content/1.0.0.md", "+++\n\ndate = soon\n+++\n");
    server.wait_for("content/1.0.0.md:3");
    has(&server.get("/releases/main/1.0.0/"), &["200 OK", "mended"]);
}

#[test]
fn it_follows_content_that_was_moved_away_and_back() {
    let site = Site::new(&[("content/1.0.0.md", "- a")]);
    let server = Server::start(&site, &["--port", "0"]);
    fs::rename(site.path("content"), site.path("old")).unwrap();
    server.wait_for("no content/ folder");
    fs::rename(site.path("old"), site.path("content")).unwrap();
    server.wait_for("Rebuilt 1 release");
    site.write("content/1.1.0.md", "- b");
    server.wait_for("Rebuilt 2 releases");
}

#[test]
#[cfg(unix)]
fn it_follows_a_linked_note_and_a_folder_that_comes_later() {
    let site = Site::new(&[("notes/c.md", "## 1.0.0\n"), ("content/0.9.0.md", "- a")]);
    std::os::unix::fs::symlink("../notes/c.md", site.path("content/c.md")).unwrap();
    let server = Server::start(&site, &["--port", "0"]);
    site.write("notes/c.md", "## 1.0.0\n## 1.1.0\n");
    server.wait_for("Rebuilt 3 releases");
    site.write("config.toml", "projects.main.notes = [\"notes/a/b/c\"]");
    server.wait_for("does not exist");
    site.write("notes/a/b/c/2.0.0.md", "- b");
    server.wait_for("Rebuilt 4 releases");
}

#[test]
fn a_redirect_encodes_the_letters_of_its_query() {
    let site = Site::of("## 1.0.0\n");
    let server = Server::start(&site, &["--port", "0"]);
    has(
        &server.get("/search?q=café%20"),
        &["301", "/search/?q=caf%C3%A9%20\r\n"],
    );
}
