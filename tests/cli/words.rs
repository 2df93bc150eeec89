//! The site's sentences are in one file, which a theme can reword or translate.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

use crate::driver::{REPOSITORY, Site, files_in, has, lacks};
use crate::host::Host;

const NOTES: &str = "## 1.0.2 - 2025-03-04\n- Round the total (SHOP-9)\n- Keep the basket\n\
    ## 1.0.1 - 2025-02-01\n- Print the receipt\n## 1.0.0 - 2025-01-01\n- Open the shop\n";

fn site_with(words: &str) -> Site {
    let site = Site::of(NOTES);
    site.write("themes/default/words.toml", words);
    site
}

#[test]
fn the_code_uses_every_sentence_and_no_other() {
    let repository = Path::new(REPOSITORY);
    let table: toml::Table = include_str!("../../themes/default/words.toml")
        .parse()
        .unwrap();
    let keys_of = |(section, sentences): (&String, &toml::Value)| {
        let names = sentences.as_table().unwrap().keys();
        names
            .map(|name| format!("{section}.{name}"))
            .collect::<Vec<_>>()
    };
    let defined: BTreeSet<_> = table.iter().flat_map(keys_of).collect();
    let sections = Vec::from_iter(table.keys().map(String::as_str)).join("|");
    let key = Regex::new(&format!(r#""((?:{sections})\.[a-z_]+)""#)).unwrap();
    let is_file = Regex::new(r"\.(html|js|json|css|md|toml|txt|rst)$").unwrap();
    let folders = [
        "src/site",
        "src/cli",
        "themes/default/assets",
        "themes/default/templates",
    ];
    let mut used = BTreeSet::new();
    for bytes in folders
        .iter()
        .flat_map(|it| files_in(&repository.join(it)).into_values())
    {
        let code = String::from_utf8(bytes).unwrap();
        used.extend(key.captures_iter(&code).map(|it| it[1].to_owned()));
    }
    used.retain(|key| defined.contains(key) || !(is_file.is_match(key) || key.ends_with('_')));
    assert_eq!(Vec::from_iter(used.difference(&defined)), [""; 0]);

    // These are chosen by a name, such as that of a category.
    let by_name = Regex::new(
        r"^(category|category_heading)\.|^(release\.is_|caveat\.)(yanked|draft|unreleased)$",
    )
    .unwrap();
    let unused = defined
        .difference(&used)
        .filter(|key| !by_name.is_match(key));
    assert_eq!(Vec::from_iter(unused), [""; 0]);
}

#[test]
fn a_theme_translates_with_the_plurals_and_the_word_order_of_its_language() {
    let site = site_with(
        "[count]\nchanges = { one = \"{count} zmiana\", few = \"{count} zmiany\", other = \"{count} zmian\" }\n\
         [common]\ndate = \"{year}/{month}/{day}\"\nmonths = \"I II III IV V VI VII VIII IX X XI XII\"\n\
         [issue]\nfixed_in = \"{releases}: naprawiono.\"\n",
    );
    site.write("config.toml", "language = \"pl-PL\"");
    site.run(&["build", "--strict"]).succeeds();
    has(
        &site.page("releases/shop/1.0.2/"),
        &["2 zmiany", "2025/III/4"],
    );
    has(&site.page("releases/shop/1.0.1/"), &["1 zmiana"]);
    has(&site.page("issues/shop-9.html"), &["1.0.2: naprawiono."]);
    has(&site.page("releases/shop/atom.xml"), &["2 zmiany"]);
}

#[test]
fn a_sentence_that_is_not_translated_keeps_its_english_plural() {
    let site = site_with("site.search = \"検索\"");
    site.write("config.toml", "language = \"ja\"");
    has(
        &site.built().page("releases/shop/1.0.1/"),
        &["検索", "1 change<"],
    );
}

#[test]
fn the_terminal_keeps_its_words_but_for_the_reasons_that_a_site_publishes() {
    let site = site_with("reason.lists = \"Naprawa{pull_request} jest w {version}.\"").built();
    let question = ["has", "SHOP-9", "1.0.2"];
    has(
        &site.run(&question).out,
        &["yes: The notes of 1.0.2 list the fix."],
    );
    let host = Host::of(&site);
    let asked = site.run(&[&question[..], &["--site", &host.url]].concat());
    has(&asked.out, &["yes: Naprawa jest w 1.0.2."]);
}

#[test]
fn a_sentence_stays_text_in_templates_and_scripts() {
    let hostile = r#"'</script><i x="{"> {% raw %} \u2028 $1'"#
        .replace('{', "(")
        .replace('}', ")");
    let site = site_with(&format!(
        "site.search = {hostile}\nsite.dark_mode = {hostile}\nlane.not_fixed = {hostile}\nsite.skip = \"{{{{ 1\"\n\
         count.changes = \"<i x={{count}}>\""
    ));
    site.run(&["build", "--strict"]).succeeds();
    for path in ["", "issues/shop-9.html", "releases/shop/1.0.2/"] {
        lacks(&site.page(path), &["<i x", "</script><i"]);
        has(&site.page(path), &["&lt;i x=", "&#123;&#123; 1"]);
    }
    let script = site
        .output()
        .into_iter()
        .find(|it| it.0.ends_with("/site.js"));
    let script = String::from_utf8(script.unwrap().1).unwrap();
    has(
        &script,
        &[r#"say("</script><i x=\"(\"> (% raw %) \\u2028 $1")"#],
    );
}

#[test]
fn a_sentence_that_does_not_fit_is_named_and_the_built_in_one_stays() {
    for (line, saying) in [
        ("issue.fixed_im = \"x\"", "did you mean `issue.fixed_in`"),
        (
            "issue.fixed_in = \"In {release}.\"",
            "no placeholder but {releases}",
        ),
        ("issue.fixed_in = { other = \"x\" }", "has no {count}"),
        ("count.changes = { one = \"x\" }", "plural form `other`"),
        ("site.search = \"{x}\"", "has no placeholder"),
        (
            "reason.lists = \"{version}\"",
            "{pull_request} and {version} exactly once",
        ),
    ] {
        let site = site_with(&format!("# Ours.\n{line}\n"));
        let run = site.run(&["build"]).succeeds();
        has(&run.err, &["themes/default/words.toml:2", saying]);
        has(&site.page("issues/shop-9.html"), &["Fixed in 1.0.2."]);
    }
    let broken = site_with("[site]\nsearch = 7\n");
    broken
        .run(&["build"])
        .fails(&["themes/default/words.toml:2", "a sentence in quotes"]);
}
