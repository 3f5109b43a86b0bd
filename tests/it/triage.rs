//! `triage`
