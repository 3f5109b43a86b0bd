//! What a predicate says of a check, before its mood is applied.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// A failure is set aside: "pre-existing", "flaky", "except for".
    Excused,
    /// Denied, this is "was not run".
    Ran,
}
