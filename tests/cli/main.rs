//! What users can count on, tested through the real binary.

mod advisories;
mod attachments;
mod browsing;
mod bundles;
mod clones;
mod commands;
mod diff;
mod docs;
mod driver;
mod ecosystems;
mod elsewhere;
mod embargo;
mod facts;
mod feeds;
mod formats;
mod git;
mod growth;
mod has;
mod hidden;
mod hostile;
mod init;
mod injection;
mod likely_typos;
mod links;
mod metadata;
mod named_notes;
mod other_formats;
mod pages;
mod pastes;
mod proof;
#[cfg(unix)]
mod publish;
#[cfg(target_os = "linux")]
mod recipes;
mod repository;
mod search;
mod serve;
mod siblings;
mod snapshot;
mod stages;
mod stored;
mod support;
mod tags;
mod theme;
mod trackers;
mod upgrade;
