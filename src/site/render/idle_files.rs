//! Finds the files of a site's theme that replace nothing and that nothing uses, which are mostly misnamed.

use std::collections::BTreeSet;

use super::theme_files::{STYLESHEET, built_in, is_built_in_script};
use crate::model::diagnostic::{Diagnostic, did_you_mean};
use crate::model::text::pattern;
use crate::read::source::{self, SourceFiles};
use crate::site::words::Words;

pub fn idle_theme_files(source_files: &SourceFiles) -> Vec<Diagnostic> {
    let is_code = |name: &str| pattern!(r"(?i)^templates/|\.(html|xml|css|m?js)$").is_match(name);
    let code = source_files.theme.iter().filter(|(name, _)| is_code(name));
    let mut diagnostics = Vec::new();
    // A file that cannot be read is reported when the theme is loaded.
    Words::of_site(source_files, &mut diagnostics).ok();
    let texts: Vec<_> = code
        .filter_map(|(name, file)| {
            Some((name, file, source::read_text(file, &mut diagnostics).ok()?))
        })
        .collect();
    // The example site has the built-in theme itself in its themes/, where nothing is to be deleted.
    let scripts = texts.iter().filter_map(|it| it.0.strip_prefix("assets/"));
    let built_in_scripts = built_in("assets")
        .into_keys()
        .filter(|name| is_built_in_script(name));
    let has_every_script =
        scripts.filter(|name| is_built_in_script(name)).count() == built_in_scripts.count();
    for (name, file, text) in &texts {
        let (folder, inner) = name.split_once('/').unwrap_or(("", name));
        let others = texts.iter().filter(|other| other.0 != *name);
        let others: Vec<_> = others.map(|other| other.2.as_str()).collect();
        let is_unchanged = || built_in(folder).get(inner) == Some(&text.as_bytes());
        let found = match folder {
            "static" => None,
            "templates" => idle_template(inner, text, &others),
            "assets" if has_every_script && is_unchanged() => None,
            "assets" if is_built_in_script(inner) => Some(Diagnostic::warning(
                "this file is ignored, since a theme cannot replace a built-in script",
                "delete it; a script of your own needs another name, and is loaded in the block `head` of base.html",
            )),
            "assets" => idle_asset(inner, &others),
            // A copy of the whole built-in theme has these.
            "styles" if is_unchanged() => None,
            "styles" => Some(Diagnostic::note(
                "this file replaces nothing, since styles/ of a theme is not read",
                "to change the styles, give the whole of assets/site.css, or add a stylesheet in base.html",
            )),
            _ => Some(Diagnostic::warning(
                "this file replaces nothing",
                "move it into the theme's templates/, assets/ or static/",
            )),
        };
        diagnostics.extend(found.map(|it| it.in_file(&file.name)));
    }
    diagnostics
}

fn idle_template(name: &str, text: &str, others: &[&str]) -> Option<Diagnostic> {
    let templates = built_in("templates");
    if templates.contains_key(name) || others.iter().any(|other| other.contains(name)) {
        return None;
    }
    let built_in_texts: Vec<_> = templates
        .values()
        .map(|it| String::from_utf8_lossy(it))
        .collect();
    let known: BTreeSet<_> = built_in_texts
        .iter()
        .flat_map(|it| components_of(it))
        .collect();
    let is_used = |component: &str| {
        let call = format!("<{component}");
        known.contains(component) || others.iter().any(|other| other.contains(&call))
    };
    let hint = match components_of(text).next() {
        _ if components_of(text).any(is_used) => return None,
        Some(component) => did_you_mean(component, known),
        None => did_you_mean(name, templates.keys().map(String::as_str)),
    };
    Some(Diagnostic::warning(
        "this template replaces nothing, and no other uses it",
        format!("{hint}docs/themes.md lists the templates and their components"),
    ))
}

fn components_of(template: &str) -> impl Iterator<Item = &str> {
    let definitions = pattern!(r"\{%-?\s*component\s+([\w.]+)").captures_iter(template);
    definitions.map(|it| it.extract::<1>().1[0])
}

fn idle_asset(name: &str, others: &[&str]) -> Option<Diagnostic> {
    let assets = built_in("assets");
    let known = || {
        let names = assets.keys().map(String::as_str).chain([STYLESHEET]);
        names.filter(|name| !is_built_in_script(name))
    };
    // A template may put the name together from its stem.
    let stem = name.rsplit('/').next()?.split('.').next()?;
    let is_named =
        |text: &&str| text.contains(&format!("{stem}.")) || text.contains(&format!("\"{stem}\""));
    if known().any(|it| it == name) || others.iter().any(is_named) {
        return None;
    }
    Some(Diagnostic::warning(
        "this asset replaces nothing, and no template of the theme loads it",
        format!(
            "{}a file of your own is loaded in the block `head` of base.html",
            did_you_mean(name, known())
        ),
    ))
}
