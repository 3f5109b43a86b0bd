//! How a slice stands.
