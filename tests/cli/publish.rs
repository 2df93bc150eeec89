//! `relsite build` never loses anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::process::Stdio;

use crate::driver::{Run, Site, files_in, has, lacks, oc_note};

/// Enough pages that a build can be caught in the act.
fn many(word: &str) -> String {
    (0..300)
        .map(|minor| format!("## 1.{minor}.0\n- {word} CVE-2024-{}\n", 1000 + minor))
        .collect()
}

#[test]
fn it_prunes_only_what_it_wrote() {
    let site = Site::of("## 1.0.0\n## 2.0.0\n## 3.0.0\n").built();
    let own = [
        "public/CNAME",
        "public/.git/HEAD",
        "public/releases/shop/3.0.0/mine.txt",
    ];
    own.iter().for_each(|name| site.write(name, "mine"));
    site.write("content/shop/CHANGELOG.md", "## 1.0.0\n");
    let site = site.built();
    own.iter()
        .for_each(|name| assert_eq!(site.read(name), "mine"));
    assert!(!site.path("public/releases/shop/2.0.0").exists());
    assert!(!site.path("public/releases/shop/3.0.0/index.html").exists());
    assert!(site.path("public/.nojekyll").exists());
}

#[test]
fn it_refuses_a_folder_that_is_not_its_own() {
    let site = Site::of("## 1.0.0\n");
    site.write("docs/thesis.txt", "years of work");
    site.run(&["build", "--output", "docs"])
        .fails(&["thesis.txt", "--output"]);
    assert_eq!(files_in(&site.path("docs")).len(), 1);
    symlink("content", site.path("alias")).unwrap();
    for output in [
        ".",
        "content",
        "content/out",
        "themes/out",
        "docs/../content/out",
        "alias/out",
    ] {
        site.run(&["build", "--output", output])
            .fails(&["is inside that folder"]);
    }
    site.write("pages/CNAME", "example.org");
    site.write("pages/.gitignore", "");
    site.run(&["build", "--output", "pages"]).succeeds();
}

#[test]
fn it_does_not_replace_a_file_of_the_user() {
    let site = Site::of("## 1.0.0\n").built();
    site.write("public/releases/shop/2.0.0/index.html", "mine");
    site.write("content/shop/2.0.0.md", "- a change");
    site.run(&["build"])
        .fails(&["2.0.0/index.html", "move the existing file or folder away"]);
    assert_eq!(site.page("releases/shop/2.0.0/"), "mine");
}

#[test]
fn a_failure_leaves_the_site_as_it_was() {
    let site = Site::of("## 1.0.0\n- CVE-2024-1000\n").built();
    let before = site.output();
    site.write("content/shop/2.0.0.md", "+++\ndate = soon\n+++\n");
    site.run(&["build"]).fails(&["2.0.0.md:2"]);
    site.write("content/shop/2.0.0.md", "- a change");
    // A limit on the size of files stands in for a full disk.
    site.shell("trap '' XFSZ; ulimit -f 2; exec \"$0\" build")
        .fails(&["write"]);
    site.write("themes/default/templates/issue.html", "\n{{ nothing }}");
    site.run(&["build"])
        .fails(&["themes/default/templates/issue.html:2"]);
    assert!(site.output() == before);
}

/// Kills a build as soon as it has replaced a file. It may finish first.
fn kill_after_the_first_rename(site: &Site) {
    let first = site.path("public/atom.xml");
    let old = fs::metadata(&first).unwrap().ino();
    let mut build = site.command(&["build", "--quiet"]).spawn().unwrap();
    while fs::metadata(&first).unwrap().ino() == old && build.try_wait().unwrap().is_none() {}
    build.kill().unwrap();
    build.wait().unwrap();
}

#[test]
fn a_kill_among_the_renames_leaves_whole_files_and_the_next_build_repairs_the_rest() {
    let mut site = Site::of(&many("word0")).built();
    for attempt in 1..=20 {
        let old = site.output();
        site.write("content/shop/CHANGELOG.md", many(&format!("word{attempt}")));
        kill_after_the_first_rename(&site);
        let mut left = site.output();
        left.retain(|name, _| !name.starts_with(".relsite/"));
        site = site.built();
        let new = site.output();
        for (name, bytes) in &left {
            assert!(
                old.get(name) == Some(bytes) || new.get(name) == Some(bytes),
                "{name}"
            );
        }
        assert!(old.keys().all(|name| left.contains_key(name)
            || !new.contains_key(name)
            || name.starts_with('.')));
        let differs_from = |output: &BTreeMap<_, _>| {
            left.iter()
                .any(|(name, bytes)| output.get(name) != Some(bytes))
        };
        if differs_from(&old) && differs_from(&new) {
            assert!(new == Site::of(&many(&format!("word{attempt}"))).built().output());
            return;
        }
    }
    panic!("no kill fell among the renames");
}

#[test]
fn a_refusal_comes_before_anything_is_replaced() {
    let site = Site::of("## 1.0.0\n- SHOP-1: a\n").built();
    fs::rename(site.path("public/issues"), site.path("elsewhere")).unwrap();
    symlink("../elsewhere", site.path("public/issues")).unwrap();
    let before = site.output();
    site.write("config.toml", "title = \"New\"");
    site.run(&["build"])
        .fails(&["public/issues", "move the existing file or folder away"]);
    assert!(site.output() == before);
}

#[test]
fn a_file_of_ours_may_become_a_folder_or_change_its_case() {
    let mut site = Site::of("## 1.0.0\n");
    for name in ["a", "a/b/c", "a", "A"] {
        fs::remove_dir_all(site.path("themes")).ok();
        site.write(&format!("themes/default/static/{name}"), "same");
        site = site.built();
        let own: Vec<_> = site
            .output()
            .into_iter()
            .filter(|(_, bytes)| bytes == b"same")
            .map(|(path, _)| path)
            .collect();
        assert_eq!(own, [name]);
    }
}

#[test]
fn the_advice_for_a_damaged_record_works() {
    for damage in [&b"\xff\xfe"[..], b"", b"index.html\n"] {
        let site = Site::of("## 1.0.0\n").built();
        site.write("public/.relsite/files", damage);
        site.run(&["build"])
            .fails(&["damaged", "public, delete that folder"]);
        fs::remove_dir_all(site.path("public")).unwrap();
        site.built();
    }
}

#[test]
fn output_inside_a_folder_of_notes_is_not_read_back() {
    let config = "output = \"docs/site\"\nprojects.main.notes = [\"docs\"]";
    let site = Site::new(&[("config.toml", config), ("docs/c.md", "## 1.0.0\n")])
        .built()
        .built();
    site.run(&["build", "--strict", "--output", "docs/other"])
        .succeeds();
    fs::remove_dir_all(site.path("docs/site/.relsite")).unwrap();
    has(
        &site.run(&["check", "--strict"]).succeeds().err,
        &["from 1 file"],
    );
}

#[test]
fn an_attachment_may_be_larger_than_memory() {
    let site = Site::of("## 1.0.0\n- [an image](big.iso)");
    fs::File::create(site.path("content/shop/big.iso"))
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    for written in ["written", ", 0 written"] {
        has(
            &site
                .shell("ulimit -d 250000; RAYON_NUM_THREADS=2 exec \"$0\" build")
                .succeeds()
                .err,
            &[written],
        );
    }
    assert_eq!(
        fs::metadata(site.path("public/files/shop/big.iso"))
            .unwrap()
            .len(),
        300 << 20
    );
}

#[test]
fn an_attachment_that_changed_late_in_its_bytes_is_replaced() {
    let mut site = Site::of("## 1.0.0\n- [an image](big.iso)");
    for end in ["old", "new"] {
        site.write("content/shop/big.iso", "x".repeat(200_000) + end);
        site = site.built();
        assert!(site.page("files/shop/big.iso").ends_with(end));
    }
}

#[test]
fn two_builds_into_one_folder_do_not_interleave() {
    let (one, other) = (Site::of(&many("one")), Site::of(&many("other")));
    let output = one.path("shared");
    let start = |site: &Site| {
        site.command(&["build", "-o", output.to_str().unwrap()])
            .stderr(Stdio::null())
            .spawn()
    };
    for build in [start(&one), start(&other)] {
        assert!(build.unwrap().wait().unwrap().success());
    }
    let result = files_in(&output);
    assert!(result == one.built().output() || result == other.built().output());
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let build = |environment: [(&str, &str); 3]| {
        let site = Site::example();
        Run::of(site.command(&["build"]).envs(environment)).succeeds();
        site.output()
    };
    let one = build([("RAYON_NUM_THREADS", "1"), ("TZ", "UTC"), ("LC_ALL", "C")]);
    assert!(
        one == build([
            ("RAYON_NUM_THREADS", "7"),
            ("TZ", "Pacific/Kiritimati"),
            ("LC_ALL", "tr_TR.UTF-8")
        ])
    );
}

#[test]
fn a_new_release_rewrites_only_what_mentions_it() {
    let site = Site::example().built();
    let times = |site: &Site| -> BTreeSet<_> {
        let time = |name: &str| {
            fs::metadata(site.path("public").join(name))
                .unwrap()
                .modified()
                .unwrap()
        };
        site.output()
            .into_keys()
            .map(|name| (time(&name), name))
            .collect()
    };
    let before = times(&site);
    let site = site.built();
    assert_eq!(times(&site), before);
    let old = site.output();

    site.write(
        "content/ferry/2.4.2.md",
        oc_note(
            "2.4.2",
            "2.4.1",
            "2025-11-01",
            &[("FERRY-450", "a new fix", 9)],
        ),
    );
    let site = site.built();
    let listings = [
        "answers/",
        "search/",
        "sitemap.xml",
        ".relsite/",
        "issues/index.html",
        "components/ferry/cart/2.4/",
        "compare/",
    ];
    // An issue's page draws a dot for each release.
    let dots = regex::Regex::new("<svg viewBox.*?</svg>").unwrap();
    let only_gains_a_dot = |name: &str| {
        let (old, new) = (String::from_utf8_lossy(&old[name]), site.page(name));
        old != new && dots.replace_all(&old, "") == dots.replace_all(&new, "")
    };
    for (_, name) in times(&site).difference(&before) {
        let is_listing = listings.iter().any(|start| name.starts_with(start));
        assert!(
            is_listing || site.page(name).contains("2.4.2") || only_gains_a_dot(name),
            "{name}"
        );
    }
}

#[test]
fn no_name_escapes_collides_or_is_refused_by_windows() {
    let scopes = [
        "../../x",
        "CON",
        "nul.txt",
        "a/b",
        "a-b",
        "A.B",
        "index.html",
        "..",
        "日本",
        "a.",
    ];
    let lines: String = scopes
        .iter()
        .map(|scope| format!("- fix({scope}): a change to {scope}\n"))
        .collect();
    let site = Site::of(&format!("## 1.0.0+r1\n{lines}## 1.0.0_r1\n## 1.0.0-RC1\n"));
    site.write("content/Shop/1.0.0.md", "- another project");
    site.write("content/aux/1.0.0.md", "- a device");
    let site = site.built();
    let allowed = regex::Regex::new(r"^[a-z0-9_.][a-z0-9_.-]*$").unwrap();
    let refused = regex::Regex::new(r"^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.$").unwrap();
    for name in site.output().keys() {
        assert!(
            name.split('/')
                .all(|part| allowed.is_match(part) && !refused.is_match(part)),
            "{name}"
        );
    }
    let pages = site
        .output()
        .into_keys()
        .filter(|name| name.starts_with("components/") && name.matches('/').count() == 3);
    assert_eq!(pages.count(), scopes.len() - 1, "`..` is no name");
    assert_eq!(
        fs::read_dir(site.path("public/releases")).unwrap().count(),
        4
    );
    assert_eq!(fs::read_dir(site.path("")).unwrap().count(), 2);
}

#[test]
fn links_that_loop_or_lead_out_get_a_diagnostic() {
    let (site, outside) = (
        Site::of("## 1.0.0\n"),
        Site::new(&[("9.0.0.md", "- secret")]),
    );
    symlink("..", site.path("content/shop/up")).unwrap();
    symlink(outside.path("9.0.0.md"), site.path("content/shop/9.0.0.md")).unwrap();
    has(
        &site.run(&["build"]).succeeds().err,
        &[
            "loops back",
            "content/shop/up",
            "points outside",
            "9.0.0.md",
        ],
    );
    lacks(&site.page("releases/shop/"), &["9.0.0"]);
}

#[test]
fn a_cap_that_is_passed_is_a_note_and_grouping_mends_it() {
    let line = |thousand| {
        (0..1000)
            .map(|at| format!("CVE-2024-{} ", 10_000 + thousand * 1000 + at))
            .collect::<String>()
    };
    let site = Site::of(&format!(
        "## 1.0.0\n\n{}",
        (0..20).map(line).collect::<Vec<_>>().join("\n\n")
    ));
    site.write("themes/default/templates/issue.html", "");
    has(
        &site.run(&["build", "--strict"]).succeeds().err,
        &["files (", "note: Cloudflare Pages", "group_issues = true"],
    );
    site.write("config.toml", "group_issues = true");
    lacks(&site.run(&["build"]).succeeds().err, &["note:"]);
    has(
        &site.page("releases/shop/1.0.0/"),
        &["issues/cve-2024-123xx.html#cve-2024-12345"],
    );
}

#[test]
fn a_note_that_is_a_link_to_nothing_is_an_error() {
    let site = Site::of("## 1.0.0\n");
    symlink("../../vendor/NEWS", site.path("content/shop/NEWS")).unwrap();
    site.run(&["build"])
        .fails(&["is broken", "content/shop/NEWS"]);
}
