//! Output grows with the input, and no faster. These tests count bytes; `benches` times the same shapes.

use crate::driver::{Site, has, lacks};

/// Four times the notes may give this many times the bytes. Their square would give sixteen.
const MOST: f64 = 5.0;

fn notes(count: usize, release: impl Fn(usize) -> String) -> Site {
    Site::in_repository(&(0..count).map(release).collect::<String>())
}

/// Gives the larger site. `growing` is the folder that the test is about, which must at least double.
#[track_caller]
fn grows_linearly(count: usize, growing: &str, site: impl Fn(usize) -> Site) -> Site {
    let [small, large] = [count, 4 * count].map(|count| site(count).built());
    let (before, after) = (small.output(), large.output());
    for folder in [
        "issues/",
        "components/",
        "releases/",
        "compare/",
        "search/",
        "answers/",
    ] {
        let [before, after] = [&before, &after].map(|output| {
            let inside = output.iter().filter(|(name, _)| name.starts_with(folder));
            inside.map(|(_, bytes)| bytes.len() as f64).sum::<f64>()
        });
        assert!(
            after <= MOST * before,
            "{folder} grew from {before} to {after} bytes"
        );
        assert!(
            folder != growing || (before > 0.0 && after >= 2.0 * before),
            "{folder} went from {before} to {after} bytes, so its growth is not tested"
        );
    }
    large
}

#[test]
fn an_issue_names_a_run_of_streams_by_its_ends() {
    let site = grows_linearly(60, "issues/", |count| {
        notes(count, |at| {
            format!("## 1.{at}.0\n- SHOP-{}: Mend door {at}\n", at + 1)
        })
    });
    has(
        &site.page("issues/shop-8.html"),
        &["<th>1.8 and later<td class=\"yes\"><td>Has the fix.<tr><th>1.7<"],
    );
}

#[test]
fn a_run_of_streams_ends_at_one_that_lacks_the_fix() {
    let later: String = (3..9).map(|at| format!("## 1.{at}.0\n")).collect();
    let site = Site::of(&format!(
        "## 1.0.0\n## 1.1.0\n- SHOP-1: a\n- SHOP-2: b\n## 1.2.0\n{later}"
    ));
    site.write(
        "content/shop/CHANGELOG.toml",
        "releases.\"1.5.0\".previous = \"1.0.0\"\nreleases.\"1.6.0\".previous = \"1.4.0\"",
    );
    has(
        &site.built().page("issues/shop-1.html"),
        &[
            "<th>1.2 to 1.4<td class=\"yes\"><td>Has the fix.",
            "<th>1.6 and later<td class=\"yes\"><td>Has the fix.<tr><th>1.5<",
        ],
    );
}

#[test]
fn a_page_of_a_component_links_to_those_near_it() {
    let site = grows_linearly(80, "components/", |count| {
        notes(count, |at| {
            let lines = (0..4).map(|door| format!("- fix(core): Mend door {at} {door}\n"));
            format!("## 1.{at}.0\n{}", lines.collect::<String>())
        })
    });
    let page = site.page("components/shop/core/1.200/");
    has(
        &page,
        &[">1.319</a>", "…", "core/1.224/", "core/1.176/", "core/1.0/"],
    );
    lacks(&page, &["core/1.225/", "core/1.175/"]);
}

#[test]
fn a_stream_of_a_short_history_has_its_address_too() {
    let site = notes(3, |at| {
        format!("## 1.{at}.0\n- fix(core): Mend door {at}\n")
    })
    .built();
    has(
        &site.page("components/shop/core/1.0/"),
        &["url=../../../../components/shop/core/\""],
    );
}

#[test]
fn a_chain_of_backports_shows_its_newest_links_and_its_own() {
    let site = grows_linearly(64, "issues/", |count| {
        notes(count, |at| {
            let (minor, own) = (count - at, at + 2);
            format!(
                "## 1.{minor}.1\n- SHOP-{own}: Mend {at} (backport of #{}) (#{own})\n",
                own - 1
            )
        })
    });
    let page = site.page("issues/shop-200.html");
    has(
        &page,
        &[
            ">1.58.1</a>",
            ">1.256.1</a>",
            "215 older rows are left out",
            "There are 215 older backports",
        ],
    );
    lacks(&page, &["Not fixed.", "is known to have the fix"]);
    site.answers("SHOP-200", &[("1.1.1", "yes")]);
}

#[test]
fn a_change_that_every_release_lists() {
    grows_linearly(100, "releases/", |count| {
        notes(count, |at| {
            format!(
                "## 1.{}.{}\n- SHOP-1: Update the tills (#1)\n",
                at / 20,
                at % 20
            )
        })
    });
}

#[test]
fn known_issues_that_no_release_fixes() {
    grows_linearly(80, "releases/", |count| {
        notes(count, |at| {
            format!("## 1.{at}.0\n### Known issues\n- Door {at} sticks\n")
        })
    });
}

#[test]
fn a_product_that_ships_each_release_of_its_upstream() {
    let site_of = |count: usize| {
        let version = |at: usize| format!("1.{}.{}", at / 8, at % 8);
        let site = notes(count, |at| {
            format!("## {}\n- SHOP-{}: Mend door {at}\n", version(at), at + 1)
        });
        for at in 0..count {
            let note = format!("+++\nbundled.shop = \"{}\"\n+++\n- Move on", version(at));
            site.write(&format!("content/mall/{}.md", version(at)), note);
        }
        site
    };
    grows_linearly(64, "search/", site_of);
    has(
        &grows_linearly(64, "issues/", site_of).page("issues/shop-9.html"),
        &[
            "<h2>mall</h2><table class=\"lanes\"><tr><th>1.2 and later<td class=\"yes\"><td>Has the fix.<tr><th>1.1<",
            ">1.1.0</a>, through shop 1.1.0.",
        ],
    );
}
