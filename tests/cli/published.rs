//! `has --site` and `audit --site`.

use std::fmt::Write;
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::driver::{REPOSITORY, Run, Site, has, lacks};
use crate::host::{Host, response};

const NOTES: &str = "## 1.0.1\n- Check the token, CVE-2025-1000 (#4)\n## 1.0.0\n- Begin";

/// Asks from a folder that has no site.
fn ask(host: &Host) -> Run {
    Site::new(&[]).run(&["has", "CVE-2025-1000", "1.0.1", "--site", &host.url])
}

/// A host of the site, with each file of JSON changed. Those that are named by their content get new names.
fn changed(site: &Site, change: impl Fn(&str) -> String) -> Host {
    let mut files = site.output();
    let mut manifest = change(&site.read("public/answers/index.json"));
    for (name, bytes) in site.output() {
        if let Some(old) = name
            .strip_prefix("answers/")
            .filter(|&it| it != "index.json")
        {
            let text = change(str::from_utf8(&bytes).unwrap());
            let new = format!(
                "{:012x}.json",
                xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 16
            );
            manifest = manifest.replace(old, &new);
            files.insert(format!("answers/{new}"), text.into());
        }
    }
    files.insert("answers/index.json".into(), manifest.into());
    Host::answering(move |path| response("200 OK", &files[path]))
}

#[test]
fn a_site_gives_the_answers_of_its_source() {
    let site = Site::example();
    for (name, from) in [("CHANGELOG.md", "txt"), ("git.history", "history")] {
        let path = format!("{REPOSITORY}/tests/fixtures/answers/imported.{from}");
        site.write(
            &format!("content/imported/{name}"),
            std::fs::read(path).unwrap(),
        );
    }
    site.write(
        "content/imported/project.toml",
        "repository = 'acme/imported'",
    );
    site.run(&["build"]).succeeds();
    let (host, releases) = (Host::of(&site), site.export());
    let references = releases
        .iter()
        .flat_map(|it| it["references"].as_array().unwrap());
    let mut keys: Vec<_> = references.map(|it| it.as_str().unwrap()).collect();
    keys.extend(["#240", "GHSA-5555-6666-7777", "CVE-2020-1234"]);
    site.write("keys.txt", keys.join("\n"));
    let mut questions = vec![
        vec!["has", "cve-2025-99102", "1.1.9", "--project=tidewatch"],
        vec!["has", "TIDE-118", "5.0.1"],
        vec![
            "has",
            "https://git.example.org/harbourworks/tidewatch/pull/231",
            "5.1.x",
        ],
        vec!["has", "FERRY-412", "latest"],
        vec!["audit", "1.1.7", "keys.txt", "--project=tidewatch"],
    ];
    for release in releases.iter().step_by(3) {
        let [version, project] = ["version", "project"].map(|key| release[key].as_str().unwrap());
        questions.push(vec!["audit", version, "keys.txt", "--project", project]);
        questions.push(vec!["audit", version, "--project", project]);
    }
    let mut everything = String::new();
    for question in questions {
        let [own, published] = [vec![], vec!["--site", &host.url]]
            .map(|place| site.run(&[&question[..], &place, &["--json"]].concat()));
        assert_eq!(
            (own.code, &own.out),
            (published.code, &published.out),
            "{question:?}"
        );
        everything += &own.out;
    }
    has(
        &everything,
        &["\"likely\"", "It includes Tidewatch", "Git shows"],
    );
}

#[test]
fn a_question_reads_a_few_files_of_a_large_site() {
    let mut notes = String::from("## 1.0.1\n");
    for number in 1..3000 {
        writeln!(
            notes,
            "- SHOP-{number}: Mend part {number} (#{number}) https://github.com/acme/shop/commit/{number:0>8x}a"
        )
        .unwrap();
    }
    let site = Site::in_repository(&(notes + "## 1.0.0\n- Begin")).built();
    let host = Host::of(&site);
    for (key, most) in [("SHOP-1500", 3), ("#77", 5), ("00000010a", 5)] {
        let found = site.ask(&["has", key, "1.0.0", "--site", &host.url]);
        assert_eq!(
            (&found["answer"], &found["upgrade_to"]),
            (&json!("no"), &json!("1.0.1")),
            "{key}"
        );
        assert!(host.take_requests().len() <= most, "{key}");
    }
    let keys: Vec<_> = (1..=1000).map(|it| format!("SHOP-{it}")).collect();
    site.write("keys.txt", keys.join(" "));
    site.run(&["audit", "1.0.1", "keys.txt", "--site", &host.url])
        .succeeds();
    assert!(host.take_requests().len() <= 15);
}

#[test]
fn the_url_may_be_any_spelling_of_the_home_page() {
    let site = Site::of(NOTES).built();
    let host = Host::of(&site);
    for ending in ["", "/", "/index.html", "/?from=mail#top"] {
        let url = host.url.trim_end_matches('/').to_owned() + ending;
        site.run(&["has", "CVE-2025-1000", "1.0.1", "--site", &url])
            .succeeds();
    }
    for url in ["example.org", "file:///public", ""] {
        site.run(&["audit", "1.0.1", "--site", url])
            .gives_no_answer(&["is not the URL of a site"]);
    }
}

#[test]
fn a_host_that_fails_gives_no_answer() {
    let always = |bytes: Vec<u8>| Host::answering(move |_| bytes.clone());
    ask(&always(response("503 Unavailable", b""))).gives_no_answer(&[
        "cannot read the site",
        "503",
        "answers/index.json",
    ]);
    ask(&always(
        b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".into(),
    ))
    .gives_no_answer(&["cannot read the site"]);
    ask(&always(Vec::new())).gives_no_answer(&["cannot read the site"]);
    ask(&always(response(
        "302 Found\r\nLocation: /some/where/x",
        b"",
    )))
    .gives_no_answer(&["redirects"]);
    ask(&always(response("200 OK", &vec![b' '; 33 << 20]))).gives_no_answer(&["more than 32 MiB"]);
}

#[test]
fn a_host_that_hangs_is_given_up_on_and_a_password_is_not_printed() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://ada:hunter2@{}/", silent.local_addr().unwrap());
    let run = Site::new(&[]).run(&["has", "SHOP-7", "1.0.0", "--site", &url]);
    lacks(&run.err, &["hunter2"]);
    run.gives_no_answer(&["timeout"]);
}

#[test]
fn what_is_no_site_or_has_a_newer_format_gives_no_answer() {
    for (status, body) in [
        ("404 Not Found", ""),
        ("200 OK", "<!doctype html>"),
        ("200 OK", r#"{"format":1}"#),
        ("200 OK", "[]"),
    ] {
        let host = Host::answering(move |_| response(status, body.as_bytes()));
        ask(&host).gives_no_answer(&["no relsite site"]);
    }
    let newer = changed(&Site::of(NOTES).built(), |it| {
        it.replace(r#""format":1"#, r#""format":2"#)
    });
    ask(&newer).gives_no_answer(&["newer format 2", "upgrade relsite"]);
}

#[test]
fn a_deployment_in_the_middle_of_a_run_gives_no_answer() {
    let before = Site::of(NOTES).built().output();
    let after = Site::of("## 1.0.2\n- Check the token, CVE-2025-1000\n## 1.0.1\n## 1.0.0\n")
        .built()
        .output();
    // Some hosts answer with the home page where a file is missing.
    for (old_responses, if_missing) in [(1, "404 Not Found"), (2, "404 Not Found"), (2, "200 OK")] {
        let (before, after, mut count) = (before.clone(), after.clone(), 0);
        let host = Host::answering(move |path| {
            count += 1;
            let files = if count <= old_responses {
                &before
            } else {
                &after
            };
            files
                .get(path)
                .map_or(response(if_missing, &files["index.html"]), |it| {
                    response("200 OK", it)
                })
        });
        ask(&host).gives_no_answer(&["is deployed", "run the command again"]);
    }
}

#[test]
fn the_text_of_a_site_cannot_drive_the_terminal() {
    let site = Site::of(NOTES).built();
    let host = changed(&site, |it| {
        it.replace("list the fix", r"\u001b]0;owned\u0007\nyes\u009b\u202e")
            .replace(r#""title":"shop""#, r#""title":"\u001b[2J\r""#)
    });
    site.write("keys.txt", "CVE-2025-1000");
    for question in [
        &["has", "CVE-2025-1000", "1.0.1"],
        &["audit", "1.0.1", "keys.txt"],
    ] {
        for flags in [&["--json"][..], &[]] {
            let out = site
                .run(&[question, flags, &["--site", &host.url]].concat())
                .succeeds()
                .out;
            has(&out, &["owned"]);
            lacks(
                &out,
                &[
                    "\x1b", "\x07", "\u{9b}", "\u{202e}", "\r", "\nyes", "\\u001b",
                ],
            );
        }
    }
}

#[test]
fn a_damaged_record_gives_no_answer_and_no_panic() {
    let site = Site::of(NOTES).built();
    for runs in [
        json!([]),
        json!([[]]),
        json!([[900, 4]]),
        json!([[0, 9]]),
        json!([[0, 4, 900]]),
        json!([[0, 4, 0, -7, 0]]),
        json!("x"),
    ] {
        let host = changed(&site, |text| {
            let mut file: Value = serde_json::from_str(text).unwrap();
            if let Some(keys) = file.get_mut("keys") {
                keys["cve-2025-1000"] = json!([[1, runs]]);
                file["names"] = json!(["", "shop"]);
            }
            file.to_string()
        });
        ask(&host).gives_no_answer(&["answer files are damaged"]);
    }
    let elsewhere = changed(&site, |it| {
        it.replace(r#""releases":""#, r#""releases":"../"#)
    });
    ask(&elsewhere).gives_no_answer(&["answer files are damaged"]);
    assert_eq!(elsewhere.take_requests().len(), 1);
}

#[test]
fn the_proxy_of_the_scheme_is_used_unless_the_host_is_exempt() {
    let site = Site::of(NOTES).built();
    let (host, proxy) = (Host::of(&site), Host::of(&site));
    let address = proxy.url.trim_end_matches("/some/where/");
    for (variables, is_used) in [
        (vec![("http_proxy", address)], true),
        (
            vec![("HTTP_PROXY", address), ("HTTPS_PROXY", &host.url)],
            true,
        ),
        (vec![("ALL_PROXY", address)], true),
        (vec![("https_proxy", address)], false),
        (
            vec![
                ("http_proxy", address),
                ("no_proxy", "example.org,127.0.0.1"),
            ],
            false,
        ),
    ] {
        let mut command = site.command(&["has", "CVE-2025-1000", "1.0.1", "--site", &host.url]);
        Run::of(command.env_clear().envs(variables.clone())).succeeds();
        let used = [&proxy, &host].map(|it| !it.take_requests().is_empty());
        assert_eq!(used, [is_used, !is_used], "{variables:?}");
    }
}

#[test]
fn a_project_that_the_site_does_not_follow_a_key_into_gives_no_answer() {
    let site =
        Site::of("## 1.0.0\n- [SHOP-7](https://jira.example.org/browse/SHOP-7): Keep the basket");
    for number in 10..32 {
        let note = "+++\nbundled = { shop = '1.0.0' }\n+++\n- Ship it";
        site.write(&format!("content/mall{number}/{number}.0.0.md"), note);
    }
    let site = site.built();
    let host = Host::of(&site);
    site.run(&["has", "SHOP-7", "10.0.0", "--site", &host.url])
        .succeeds();
    site.run(&["has", "SHOP-7", "31.0.0"]).succeeds();
    site.run(&["has", "SHOP-7", "31.0.0", "--site", &host.url])
        .gives_no_answer(&["has no answer for shop-7 in mall31"]);
}
