//! Fetches the files of `answers/` from a published site. Nothing in them is trusted.

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::damaged;
use crate::cli::directory::Project;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::{one_line, pattern};
use crate::site::answers::{
    FOLDER, FORMAT, GENERATOR, MANIFEST, Manifest, Releases, Shard, file_name, group_of,
};

/// How long a host may take to accept a connection, and then to begin its response.
const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_REQUEST: Duration = Duration::from_secs(30);
/// These count the bytes after decompression.
const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_TOTAL_BYTES: u64 = 256 << 20;
const PARALLEL_REQUESTS: usize = 8;

pub struct Published {
    agent: Agent,
    threads: rayon::ThreadPool,
    /// It ends in a slash.
    root: String,
    bytes_read: AtomicU64,
}

impl Published {
    pub fn at(url: &str) -> Result<Self> {
        let page = url.trim().split(['?', '#']).next().unwrap_or_default();
        let root = format!(
            "{}/",
            page.trim_end_matches("index.html").trim_end_matches('/')
        );
        let uri = root.parse::<Uri>().ok();
        let Some(uri) = uri.filter(|it| matches!(it.scheme_str(), Some("http" | "https"))) else {
            return Err(Diagnostic::error(
                format!("`{}` is not the URL of a site", without_password(url)),
                "give the URL of the site's home page, such as https://example.org/releases/",
            ));
        };
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .https_only(uri.scheme_str() == Some("https"))
            .proxy(proxy_for(&uri)?)
            .user_agent(concat!("relsite/", env!("CARGO_PKG_VERSION")))
            .max_idle_connections_per_host(PARALLEL_REQUESTS)
            .timeout_connect(Some(PATIENCE))
            .timeout_recv_response(Some(PATIENCE))
            .timeout_global(Some(LONGEST_REQUEST));
        let threads = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_REQUESTS);
        let threads = threads.build().map_err(|error| {
            let message = format!("cannot start a thread: {error}");
            Diagnostic::error(message, "run the command again")
        })?;
        Ok(Self {
            agent: config.build().into(),
            threads,
            root,
            bytes_read: AtomicU64::new(0),
        })
    }

    pub fn manifest(&self) -> Result<Manifest> {
        let no_site = || {
            let remedy = "give the URL of its home page; a site that an earlier relsite built must be built again";
            self.error(
                MANIFEST,
                "there is no relsite site with answers at that URL",
                remedy,
            )
        };
        let bytes = self.fetch(MANIFEST)?.ok_or_else(no_site)?;
        let json: Value = serde_json::from_slice(&bytes).map_err(|_| no_site())?;
        match json["format"]
            .as_u64()
            .filter(|_| json["generator"] == GENERATOR)
        {
            Some(FORMAT) => self.parse(MANIFEST, json),
            Some(newer @ FORMAT..) => {
                let message = format!(
                    "the site's answers have the newer format {newer}, and this relsite reads format {FORMAT}"
                );
                Err(self.error(MANIFEST, &message, "upgrade relsite"))
            }
            _ => Err(no_site()),
        }
    }

    pub fn projects(&self, manifest: &Manifest) -> Result<Vec<Project>> {
        let releases: Vec<Releases> = self.file(&manifest.releases)?;
        let slugs = releases.iter().map(|it| &it.slug);
        if !slugs.eq(manifest.projects.iter().map(|it| &it.slug)) {
            return Err(damaged());
        }
        let projects = manifest.projects.iter().cloned().zip(releases);
        Ok(projects
            .map(|(names, it)| Project::new(names, it))
            .collect())
    }

    pub fn shards(&self, manifest: &Manifest, keys: &[String]) -> Result<Vec<Shard>> {
        let files = &manifest.files;
        let file_of = |key: &String| {
            let after = files.partition_point(|(first, _)| first.as_str() <= group_of(key));
            Some(&files[after.checked_sub(1)?].1)
        };
        let names: BTreeSet<_> = keys.iter().filter_map(file_of).collect();
        let shard = |name: &&String| {
            self.file::<Shard>(name)?
                .with_whole_keys()
                .ok_or_else(damaged)
        };
        self.threads
            .install(|| names.par_iter().map(shard).collect())
    }

    /// A file that the manifest names.
    fn file<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        if !pattern!(r"^[0-9a-f]+\.json$").is_match(name) {
            return Err(damaged());
        }
        let path = [FOLDER, name].concat();
        let Some(bytes) = self.fetch(&path)?.filter(|it| file_name(it) == name) else {
            let message = "this file is gone or has changed, as happens while a new version of the site is deployed";
            let remedy =
                "run the command again; if the error remains, the site was not completely uploaded";
            return Err(self.error(&path, message, remedy));
        };
        self.parse(
            &path,
            serde_json::from_slice(&bytes).map_err(|_| damaged())?,
        )
    }

    fn parse<T: DeserializeOwned>(&self, path: &str, mut json: Value) -> Result<T> {
        make_printable(&mut json);
        serde_json::from_value(json).map_err(|_| damaged().in_file(self.url_to_show(path)))
    }

    /// `None` where the host has no such file.
    fn fetch(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let failed = |error: &dyn std::fmt::Display| {
            let remedy = "check the URL, the network and any proxy, then run the command again";
            self.error(path, &format!("cannot read the site: {error}"), remedy)
        };
        let mut request = self.agent.get([&self.root, path].concat());
        if path == MANIFEST {
            request = request.header("Cache-Control", "no-cache");
        }
        let response = match request.call() {
            Ok(response) => response,
            Err(ureq::Error::StatusCode(404 | 410)) => return Ok(None),
            Err(error) => return Err(failed(&error)),
        };
        let mut bytes = Vec::new();
        let mut body = response.into_body().into_reader().take(MAX_FILE_BYTES + 1);
        let length = body.read_to_end(&mut bytes).map_err(|it| failed(&it))? as u64;
        let total = self.bytes_read.fetch_add(length, Ordering::Relaxed) + length;
        if length > MAX_FILE_BYTES || total > MAX_TOTAL_BYTES {
            let message = format!(
                "the site sends more than {} MiB in one file, or {} MiB in all",
                MAX_FILE_BYTES >> 20,
                MAX_TOTAL_BYTES >> 20
            );
            return Err(self.error(path, &message, "check the URL, or ask about fewer keys"));
        }
        Ok(Some(bytes))
    }

    fn error(&self, path: &str, message: &str, remedy: &str) -> Diagnostic {
        Diagnostic::error(without_password(message), remedy).in_file(self.url_to_show(path))
    }

    fn url_to_show(&self, path: &str) -> String {
        without_password(&[&self.root, path].concat())
    }
}

/// ureq would take any of the variables for any URL, while users expect the one of the URL's scheme.
fn proxy_for(uri: &Uri) -> Result<Option<Proxy>> {
    if Proxy::try_from_env().is_some_and(|it| it.is_no_proxy(uri)) {
        return Ok(None);
    }
    let own = format!("{}_proxy", uri.scheme_str().unwrap_or_default());
    for name in [&own, &own.to_uppercase(), "all_proxy", "ALL_PROXY"] {
        if let Some(url) = std::env::var(name).ok().filter(|it| !it.is_empty()) {
            let proxy = Proxy::new(&url).map_err(|_| {
                let remedy = "set it to a URL such as http://proxy.example.org:3128, or unset it";
                Diagnostic::error(format!("{name} is not the URL of a proxy"), remedy)
            })?;
            return Ok(Some(proxy));
        }
    }
    Ok(None)
}

/// An error may end up in a public log.
fn without_password(text: &str) -> String {
    let user = pattern!(r"//[^/\s]*@");
    user.replace_all(text, "//").into_owned()
}

/// No text of a site can drive the terminal, or begin a line of its own. The parser limits the depth.
fn make_printable(json: &mut Value) {
    match json {
        Value::String(text) => {
            if let std::borrow::Cow::Owned(printable) = one_line(text) {
                *text = printable;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}
