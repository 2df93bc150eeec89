//! Making the theme one's own.

use crate::driver::{REPOSITORY, Site, has, lacks};

fn stylesheet(site: &Site) -> String {
    site.output()
        .into_keys()
        .find(|name| name.ends_with("/site.css"))
        .unwrap()
}

#[test]
fn the_config_sets_title_logo_accent_and_links() {
    let site = Site::of("## 1.0.0\n");
    site.write("mark.svg", "<svg/>");
    let config = "title = \"A & B\"\nlogo = \"mark.svg\"\naccent = \"teal\"\n\
        navigation = [{ title = \"Docs\", url = \"https://example.org/docs\" }]\nfooter = [{ title = \"Own\", url = \"a.html\" }]";
    site.write("config.toml", config);
    let site = site.built();
    let parts = [
        "A &amp; B",
        "/logo.svg\" alt",
        "href=\"https://example.org/docs\">Docs",
        "href=\"../../a.html\">Own",
    ];
    has(&site.page("releases/shop/"), &parts);
    has(&site.page(&stylesheet(&site)), &["--brand: teal"]);
}

#[test]
fn one_template_can_extend_the_built_in_one() {
    let site = Site::new(&[
        ("config.toml", "theme = \"own\"\nextra = { team = \"Ops\" }"),
        ("content/1.0.0.md", "+++\nextra = { name = \"<Otter>\" }\n+++\n- a change"),
        (
            "themes/own/templates/base.html",
            "{% extends \"builtin/base.html\" %}{% block footer %}By {{ site.extra.team }}{% endblock %}",
        ),
        (
            "themes/own/templates/release.html",
            "{% extends \"builtin/release.html\" %}{% block main %}{{ extra.name }}{{ super() }}{% endblock %}",
        ),
        ("themes/own/templates/mine.html", "{% component date(release) %}Some day{% endcomponent %}"),
        ("themes/own/static/robots.txt", "User-agent: *"),
    ])
    .built();
    has(
        &site.page("releases/main/1.0.0/"),
        &["&lt;Otter&gt;", "a change", "By Ops"],
    );
    has(&site.page(""), &["By Ops", "Some day"]);
    assert_eq!(site.page("robots.txt"), "User-agent: *");
}

#[test]
fn a_loop_over_a_table_has_one_order() {
    let site = Site::new(&[
        (
            "config.toml",
            "extra = { f = 1, e = 1, d = 1, c = 1, b = 1, a = 1 }",
        ),
        ("content/1.0.0.md", "- a change"),
        (
            "themes/default/templates/home.html",
            "{% for key, value in site.extra %}{{ key }}{% endfor %}",
        ),
    ]);
    assert_eq!(site.built().page(""), "abcdef");
}

#[test]
fn a_changed_asset_gets_a_new_address() {
    let site = Site::of("## 1.0.0\n").built();
    let before = stylesheet(&site);
    site.write("themes/default/assets/site.css", "body { color: red }");
    let site = site.built();
    assert_eq!(site.page(&stylesheet(&site)), "body { color: red }");
    has(&site.page(""), &[&stylesheet(&site)]);
    lacks(&site.page(""), &[&before]);
}

#[test]
fn a_template_error_names_its_file_and_line() {
    for fault in [
        "{% if %}",
        "{{ nothing }}",
        "{{ 1 | nothing }}",
        "{{ <nothing /> }}",
    ] {
        let site = Site::of("## 1.0.0\n");
        site.write(
            "themes/default/templates/stream.html",
            format!("\n\n{fault}"),
        );
        site.run(&["check"])
            .fails(&["themes/default/templates/stream.html:3"]);
    }
}

#[test]
fn a_bad_accent_and_a_file_that_replaces_nothing_are_reported() {
    for (name, text, said) in [
        ("config.toml", "\naccent = 'bleu'", "config.toml:2"),
        ("config.toml", "accent = 'rgb(1)'", "is not a valid colour"),
        ("themes/default/templates/relase.html", "", "`release.html`"),
        (
            "themes/default/templates/own.html",
            "{% component dat(release) %}{% endcomponent %}",
            "`date`",
        ),
        ("themes/default/assets/style.css", "", "replaces nothing"),
        ("themes/default/release.html", "", "move it into"),
    ] {
        let site = Site::of("## 1.0.0\n");
        site.write(name, text);
        site.run(&["build"]).succeeds();
        site.run(&["check", "--strict"]).fails(&[said]);
    }
}

#[test]
fn a_date_in_extra_prints_as_one_and_the_head_block_reaches_every_page() {
    let site = Site::example();
    site.write("config.toml", "[extra]\nends = [{ on = 2026-10-28 }]");
    site.write(
        "themes/default/templates/base.html",
        "{% extends \"builtin/base.html\" %}{% block head %}<meta name=\"{{ site.extra.ends[0].on }}\">{% endblock %}",
    );
    let output = site.built().output();
    let pages: Vec<_> = output
        .iter()
        .filter(|(name, _)| name.ends_with(".html"))
        .collect();
    assert!(pages.len() > 100);
    for (name, page) in pages {
        assert!(
            String::from_utf8_lossy(page).contains("<meta name=\"2026-10-28\">"),
            "{name}"
        );
    }
}

#[test]
fn a_theme_adds_scripts_and_replaces_none() {
    let site = Site::of("## 1.0.0\n").built();
    let untouched = site.output();
    site.write("themes/default/assets/compare.js", "outdated()");
    has(
        &site.run(&["build"]).succeeds().err,
        &["warning: ", "assets/compare.js", "delete it"],
    );
    assert_eq!(site.output(), untouched);

    site.write("themes/default/assets/own.js", "own()");
    site.run(&["build"]).succeeds();
    assert_eq!(
        site.page(&stylesheet(&site).replace("site.css", "own.js")),
        "own()"
    );
}

#[test]
fn the_built_in_theme_is_no_copy_to_delete() {
    let run = Site::new(&[]).run(&["check", "--strict", "--root", REPOSITORY]);
    lacks(&run.succeeds().err, &["help:"]);
}
