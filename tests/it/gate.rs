//! `gate`
