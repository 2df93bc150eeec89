//! What users can count on, tested through the real binary.

mod commands;
mod diff;
mod docs;
mod driver;
mod embargo;
mod facts;
mod feeds;
mod formats;
mod git;
mod has;
mod hostile;
mod init;
mod injection;
mod links;
mod metadata;
mod named_notes;
mod other_formats;
mod pages;
mod publish;
mod repository;
mod search;
mod serve;
mod slips;
mod snapshot;
mod theme;
mod upgrade;
