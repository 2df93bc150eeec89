//! The commands and their flags. The doc comments here are the text of `--help`.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::model::category::Category;
use crate::model::config::BaseUrl;

/// Turns release notes into a cross-linked, searchable static site.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  relsite init                  Create a site, from CHANGELOG.md if that file exists
  relsite serve --open          Preview the site, with live reload
  relsite build                 Write the site to public/
  relsite search CVE-2025-1234  Which releases have this fix?
  relsite has SHOP-7 2.0.3      Is this fix in my version?
  relsite audit 2.0.3 scan.json Which vulnerabilities does my version fix, and what do I upgrade to?
  relsite diff 2.0.3 2.1.0      What changes if I upgrade?"
)]
pub struct Arguments {
    /// The site's folder
    #[arg(long, global = true, default_value = ".", value_name = "DIR")]
    pub root: PathBuf,
    /// Print only results, warnings and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Create a site, without overwriting any file
    #[command(after_help = "Examples:\n  relsite init\n  relsite init release-site")]
    Init {
        /// The folder to create the site in [default: the site's folder]
        dir: Option<PathBuf>,
    },
    /// Build the site and write it to the output folder
    #[command(
        after_help = "Examples:\n  relsite build\n  relsite build --strict --base-url https://example.org/releases/"
    )]
    Build(Build),
    /// Check the release notes and templates for problems, without writing any file
    #[command(after_help = "Examples:\n  relsite check --strict\n  relsite check --verbose")]
    Check(Check),
    /// Preview the site, with drafts and live reload
    #[command(
        after_help = "Examples:\n  relsite serve --open\n  relsite serve --interface 0.0.0.0 --poll"
    )]
    Serve(Serve),
    /// Find changes, issues and releases
    #[command(
        after_help = "Examples:\n  relsite search SHOP-7\n  relsite search '\"nil pointer\" stream:2.1 -test' --json"
    )]
    Search(Search),
    /// Say whether a version has a fix, and why. Exits 0 for yes, 1 for any other answer, and 2 on an error
    #[command(
        after_help = "Examples:\n  relsite has CVE-2025-1234 2.0.3\n  relsite has '#857' latest --project shop --json\n  relsite has SHOP-7 2.0.3 --site https://example.org/releases/"
    )]
    Has(Has),
    /// Check a version against a list of advisory or issue IDs or a scanner's report, and suggest a release to upgrade to
    #[command(
        after_help = "Examples:\n  relsite audit 2.0.3\n  trivy image shop:2.0.3 | relsite audit 2.0.3 - --site https://example.org/releases/"
    )]
    Audit(Audit),
    /// Show which changes you gain and lose by upgrading from one release to another
    #[command(
        after_help = "Examples:\n  relsite diff 2.0.3 2.1.0\n  relsite diff 2.0.3 2.1.0 --project shop --format markdown"
    )]
    Diff(Diff),
    /// Print the notes of one release
    #[command(
        after_help = "Examples:\n  relsite show latest\n  relsite show 2.1.0 --project shop --format markdown"
    )]
    Show(Show),
    /// Import evidence from sources other than the release notes
    #[command(subcommand)]
    Import(Import),
    /// Print each release as a line of JSON
    #[command(after_help = "Example:\n  relsite export | jq -r 'select(.yanked) | .version'")]
    Export,
    /// Print a shell completion script for relsite
    #[command(
        after_help = "Example:\n  relsite completions bash > ~/.local/share/bash-completion/completions/relsite"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum Import {
    /// Record which changes each tag of a local clone contains, and save the result in the project's folder
    #[command(
        after_help = "Examples:\n  relsite import git\n  relsite import git ../shop.git --project shop"
    )]
    Git(ImportGit),
}

#[derive(Args)]
pub struct ImportGit {
    /// The path of the clone, which may be bare [default: the repository that contains the site]
    pub repository: Option<PathBuf>,
    /// The project to import into, if the site has several projects
    #[arg(long, value_name = "P")]
    pub project: Option<String>,
}

#[derive(Args)]
pub struct Build {
    /// The output folder [default: public in the site's folder]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// The URL where the site will be published, used in feeds, the sitemap and the 404 page
    #[arg(long, value_name = "URL")]
    pub base_url: Option<BaseUrl>,
    /// Fail on warnings
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Check {
    /// Fail on warnings
    #[arg(long)]
    pub strict: bool,
    /// Show how each file was read and what was found in it
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct Serve {
    /// The port to listen on, or 0 for any free port [default: the first free port from 1111]
    #[arg(short, long, value_name = "N")]
    pub port: Option<u16>,
    /// The IP address to listen on
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDR")]
    pub interface: IpAddr,
    /// Open the site in a browser
    #[arg(long)]
    pub open: bool,
    /// Poll for file changes, for Docker volumes and network mounts
    #[arg(long)]
    pub poll: bool,
}

#[derive(Args)]
pub struct Search {
    /// Issue or advisory IDs, versions, commits, words, "phrases", -excluded words and filters such as component:cart
    #[arg(allow_hyphen_values = true)]
    pub query: String,
    /// More words of the query
    #[arg(hide = true)]
    pub more: Vec<String>,
    /// How many results to show
    #[arg(long, default_value_t = 10, value_name = "N")]
    pub limit: usize,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Has {
    /// An advisory, an issue, a pull request or a commit, given as an ID, #number, URL or hash
    pub key: String,
    /// A version, `latest`, or a stream such as `1.28.x` for that stream's latest release
    pub version: String,
    #[command(flatten)]
    pub asking: Asking,
}

#[derive(Args)]
pub struct Audit {
    /// A version, `latest`, or a stream such as `1.28.x` for that stream's latest release
    pub version: String,
    /// A text file with advisory or issue IDs, or `-` for standard input [default: the advisories whose fixes the version lacks]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub asking: Asking,
}

/// What `has` and `audit` share.
#[derive(Args)]
pub struct Asking {
    /// The project to check, if several projects match
    #[arg(long, value_name = "P")]
    pub project: Option<String>,
    /// Query the published site at this URL instead of the local source files
    #[arg(long, value_name = "URL")]
    pub site: Option<String>,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Show {
    /// The version, `latest` or `unreleased`
    pub version: String,
    /// The project to use, if several projects have this version
    #[arg(long, value_name = "P")]
    pub project: Option<String>,
    /// The output format
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
}

#[derive(Args)]
pub struct Diff {
    /// The version to upgrade from
    pub from: String,
    /// The version to upgrade to
    pub to: String,
    /// The project to use, if several projects have both versions
    #[arg(long, value_name = "P")]
    pub project: Option<String>,
    /// Show only this component's changes
    #[arg(long, value_name = "C")]
    pub component: Option<String>,
    /// Show only this category's changes
    #[arg(long, value_name = "C", ignore_case = true, value_parser = Category::ALL.map(Category::name))]
    pub category: Option<String>,
    /// When to collapse long groups in text output; auto collapses them on a terminal
    #[arg(long, value_enum, value_name = "WHEN", default_value_t = Fold::Auto)]
    pub fold: Fold,
    /// Exit 1 if the report has any of these kinds of finding, and 2 on an error
    #[arg(long, value_enum, value_name = "KINDS", value_delimiter = ',')]
    pub fail_on: Vec<Finding>,
    /// The output format
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Finding {
    /// Changes that the upgrade loses, because the target version lacks or reverts them
    Missing,
    /// Advisories that affect the target version but not your current version
    AdvisoriesOpened,
    /// Regressions and known issues that are in the target version but not in your current version
    Regressions,
    /// Anything to read or to do before the upgrade
    Actions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Fold {
    Auto,
    Always,
    Never,
}
