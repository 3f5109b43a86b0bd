//! One review pass over a slice.

mod escalate;

pub use self::escalate::escalate;
