//! Coverage, from a runner's output or from a report that it wrote.

mod cobertura;
mod lcov;
mod summary;
#[cfg(test)]
mod tests;

pub use self::summary::in_output;
use crate::domain::checks::coverage::Coverage;

/// Where tools put their reports unless they are told otherwise.
pub const USUAL_REPORTS: [&str; 9] = [
    "lcov.info",
    "coverage.lcov",
    "coverage/lcov.info",
    "target/llvm-cov/lcov.info",
    "coverage.xml",
    "cobertura.xml",
    "coverage/cobertura-coverage.xml",
    "coverage/cobertura.xml",
    "coverage/coverage.xml",
];

/// An lcov or Cobertura file, told apart by its content.
pub fn report(text: &str) -> Result<Coverage, String> {
    let coverage = if text.trim_start().starts_with('<') {
        cobertura::parse(text)?
    } else {
        lcov::parse(text)
    };
    if coverage.measures.is_empty() {
        return Err("it is no lcov or Cobertura report, or it covers no line".to_owned());
    }
    Ok(coverage)
}
