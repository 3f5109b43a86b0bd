//! Triage in words.
