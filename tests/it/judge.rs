//! `judge`
