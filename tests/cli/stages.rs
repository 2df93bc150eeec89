//! The source is divided into stages, and each imports only from those before it.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// Each stage, with those that it may import from.
const STAGES: [(&str, &[&str]); 7] = [
    ("model", &[]),
    ("read", &["model"]),
    ("link", &["model"]),
    ("answer", &["model", "link"]),
    ("site", &["model", "read", "link", "answer"]),
    ("git", &["model", "read", "link"]),
    ("cli", &["model", "read", "link", "answer", "site", "git"]),
];

fn source() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
}

/// Tests build their input with whichever stage is handiest.
fn without_tests(path: &Path) -> String {
    let name = path.file_stem().unwrap().to_str().unwrap();
    if ["tests", "testing"].contains(&name) || path.parent().unwrap().ends_with("tests") {
        return String::new();
    }
    let code = fs::read_to_string(path).unwrap();
    code.split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .into()
}

#[test]
fn a_stage_imports_only_from_those_before_it() {
    let mut imports = 0;
    for (stage, allowed) in STAGES {
        for file in WalkDir::new(source().join(stage)) {
            let path = file.unwrap().into_path();
            if path.extension().is_none_or(|it| it != "rs") {
                continue;
            }
            for rest in without_tests(&path).split("crate::").skip(1) {
                let imported: String = rest.chars().take_while(char::is_ascii_lowercase).collect();
                assert!(
                    imported == stage || allowed.contains(&imported.as_str()),
                    "{} imports from `{imported}`",
                    path.display()
                );
                imports += 1;
            }
        }
    }
    assert!(imports > 500, "only {imports} imports were found");
}

#[test]
fn every_folder_of_the_source_is_a_stage() {
    for entry in fs::read_dir(source()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_stage = STAGES.iter().any(|(stage, _)| *stage == name);
        assert!(is_stage || name == "lib.rs" || name == "main.rs", "{name}");
    }
}
