//! Which findings a person wants to see.
