//! `pair`
