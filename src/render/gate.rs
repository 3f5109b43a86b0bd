//! The gate in words.
