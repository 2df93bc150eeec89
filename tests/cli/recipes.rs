//! The shell steps of `docs/deploying.md`, run as written in a repository that has a `public/` and a `config.toml` of
//! its own. The commands that would reach a host are stand-ins, which note how they were called.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use crate::driver::{BINARY, REPOSITORY, Run, Site, has};

const RELEASES: &str = r#"[{"tag_name": "v1.0.0", "body": "- Keep the basket",
  "html_url": "https://github.com/acme/shop/releases/tag/v1.0.0"}]"#;
const FOREIGN: [(&str, &str); 2] = [
    ("config.toml", "baseURL = \"/\""),
    ("public/icon.svg", "<svg/>"),
];

/// A folder with a `checkout`, and beside it all that a runner has.
struct Runner(Site);

impl Runner {
    fn new() -> Self {
        let runner = Self(Site::new(&[
            ("checkout/CHANGELOG.md", "## 1.0.0\n- Keep the basket\n"),
            ("releases.json", RELEASES),
            ("temp/path", ""),
        ]));
        for (name, text) in FOREIGN {
            runner.0.write(&format!("checkout/{name}"), text);
        }
        runner.add_command("release/relsite", &format!("exec '{BINARY}' \"$@\""));
        runner.add_command("bin/curl", "cat \"$2\"");
        runner.add_command("bin/gh", "echo gh \"$@\" >> ../calls; cat ../releases.json");
        for name in ["npx", "aws"] {
            runner.add_command(
                &format!("bin/{name}"),
                &format!("echo {name} \"$@\" >> ../calls"),
            );
        }
        runner.run(&format!(
            "git init -q . && git add . && git -c user.name=a -c user.email=a@example.org commit -qm Begin
            git tag v1.0.0
            '{REPOSITORY}/.ci/package' ../release/relsite any ../release"
        ));
        runner
    }

    fn add_command(&self, name: &str, script: &str) {
        self.0.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.0.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    #[track_caller]
    fn run(&self, script: &str) {
        let added = self.0.read("temp/path").replace('\n', ":");
        let path = format!(
            "{added}{}:{}",
            self.0.path("bin").display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new("bash");
        command
            .args(["-eu", "-o", "pipefail", "-c", script])
            .current_dir(self.0.path("checkout"))
            .env("PATH", path)
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("RELSITE_URL", self.0.path("release/relsite-any.tgz"))
            .env("GITHUB_PATH", self.0.path("temp/path"))
            .envs(["RUNNER_TEMP", "TMPDIR"].map(|name| (name, self.0.path("temp"))))
            .envs(["BASE_URL", "CI_PAGES_URL"].map(|name| (name, "https://acme.example/shop")))
            .envs([("GITHUB_REPOSITORY", "acme/shop"), ("BUCKET", "releases")]);
        Run::of(&mut command).succeeds();
    }

    #[track_caller]
    fn has_site(&self, folder: &str) {
        let page = self
            .0
            .read(&format!("{folder}/releases/checkout/1.0.0/index.html"));
        has(
            &page,
            &["Keep the basket", "<dt>Git tag<dd>", "rel=\"canonical\""],
        );
        for (name, text) in FOREIGN {
            assert_eq!(self.0.read(&format!("checkout/{name}")), text);
        }
    }
}

fn blocks(language: &str) -> Vec<String> {
    let page = fs::read_to_string(format!("{REPOSITORY}/docs/deploying.md")).unwrap();
    let fence = regex::Regex::new(&format!("(?s)```{language}\n(.*?)```")).unwrap();
    fence
        .captures_iter(&page)
        .map(|it| it[1].to_owned())
        .collect()
}

fn yaml(file: &str) -> Value {
    let blocks = blocks("yaml");
    let block = blocks
        .iter()
        .find(|it| it.starts_with(&format!("# {file}\n")));
    serde_saphyr::from_str(block.unwrap()).unwrap()
}

#[test]
fn github_pages() {
    let workflow = yaml(".github/workflows/release-site.yml");
    let runner = Runner::new();
    let steps =
        ["restart", "publish"].map(|job| workflow["jobs"][job]["steps"].as_array().unwrap());
    for step in steps.into_iter().flatten() {
        if let Some(script) = step["run"].as_str() {
            runner.run(script);
        } else if let Some(uploaded) = step["with"]["path"].as_str() {
            runner.has_site(&uploaded.replace("${{ runner.temp }}", "temp"));
            runner.0.write("uploaded", "");
        }
    }
    assert!(runner.0.path("uploaded").exists());
    has(
        &runner.0.read("calls"),
        &["gh workflow run release-site.yml --repo acme/shop\n"],
    );
    runner.run("test -z \"$(git status --porcelain)\"");
}

#[test]
fn the_releases_of_github() {
    let runner = Runner::new();
    runner.run(&format!(
        "{}\n'{BINARY}' init .site\n'{BINARY}' --root .site build",
        blocks("bash").concat()
    ));
    let page = runner
        .0
        .read("checkout/.site/public/releases/shop/1.0.0/index.html");
    has(&page, &["Original release page", "<dt>Git tag<dd>"]);
}

#[test]
fn gitlab_pages() {
    let job = &yaml(".gitlab-ci.yml")["release-site"];
    let runner = Runner::new();
    runner.run(&crate::driver::strings(&job["script"], "").join("\n"));
    let published = format!("checkout/{}", job["pages"]["publish"].as_str().unwrap());
    runner.has_site(&published);
    assert!(
        runner
            .0
            .path(&format!("{published}/search/index.json.gz"))
            .exists()
    );
}

#[test]
fn other_hosts() {
    let runner = Runner::new();
    runner.run(&blocks("sh").concat());
    runner.has_site("checkout/release-site");
    has(
        &runner.0.read("checkout/release-site/_headers"),
        &["/search/index/*"],
    );
    has(
        &runner.0.read("calls"),
        &[
            "pages deploy release-site",
            "--dir release-site",
            "sync release-site s3://releases --delete",
        ],
    );
}
