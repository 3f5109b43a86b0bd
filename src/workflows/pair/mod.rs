//! Reviews a slice.
