//! Tests of the whole: the binary on real repositories, and the dashboard on real snapshots.
//! They are one crate, so that they link once.

// A helper that fails should fail its test.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod agents;
mod alerts;
mod bad_input;
mod brief;
mod cache;
mod clients;
mod codex;
mod commands;
mod committed;
mod decisions;
#[cfg(unix)]
mod delivery;
mod demo;
#[cfg(unix)]
mod evaluate;
mod evidence;
mod falsified;
mod faults;
mod fuzz;
mod gate;
mod git;
#[cfg(unix)]
mod grade;
mod harness;
mod history;
mod hooks;
#[cfg(unix)]
mod judge;
mod layers;
mod ledger;
#[cfg(target_os = "linux")]
mod limits;
mod looks;
mod manual;
mod merge;
mod night;
mod pair;
mod parts;
#[cfg(target_os = "linux")]
mod proof;
#[cfg(unix)]
mod quiz;
mod reading;
mod record;
#[cfg(unix)]
mod report;
mod repositories;
mod rows;
mod rules;
mod screens;
mod specs;
mod stored;
mod support;
#[cfg(unix)]
mod terminal;
mod transcripts;
mod triage;
#[cfg(unix)]
mod verify;
