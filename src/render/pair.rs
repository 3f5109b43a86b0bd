//! A pass in words.
