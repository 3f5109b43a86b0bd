//! The table of tools. Each file says all about a tool, or about a few that belong together.
//!
//! A reader is given whatever a shell printed, often cut short, so it answers only to lines that no
//! other program would print.

mod biome;
mod bun;
mod bundlers;
mod cargo;
mod cargo_test;
mod cmake;
mod ctest;
mod dart;
mod deno;
mod dotnet;
mod eslint;
mod go;
mod go_test;
mod golangci_lint;
pub(super) mod gradle;
mod jest;
pub(super) mod maven;
mod mix;
mod mocha;
mod mypy;
mod next;
mod nextest;
mod node_test;
mod others;
mod oxlint;
mod pester;
mod phpunit;
mod playwright;
mod pyright;
mod pytest;
mod ruby;
mod ruff;
mod swift;
mod tap;
mod tsc;
mod ty;
mod unittest;
mod vitest;
mod xctest;

use super::tool::Tool;

/// Where a script hides the tool, a flag has the role that the first of these gives it.
const TABLE: &[&[Tool]] = &[
    cargo_test::TOOLS,
    nextest::TOOLS,
    pytest::TOOLS,
    unittest::TOOLS,
    go_test::TOOLS,
    jest::TOOLS,
    vitest::TOOLS,
    bun::TOOLS,
    node_test::TOOLS,
    mocha::TOOLS,
    playwright::TOOLS,
    maven::TOOLS,
    gradle::TOOLS,
    tap::TOOLS,
    deno::TOOLS,
    dotnet::TOOLS,
    xctest::TOOLS,
    dart::TOOLS,
    mix::TOOLS,
    pester::TOOLS,
    phpunit::TOOLS,
    ctest::TOOLS,
    ruby::TOOLS,
    cargo::TOOLS,
    tsc::TOOLS,
    eslint::TOOLS,
    biome::TOOLS,
    oxlint::TOOLS,
    ruff::TOOLS,
    mypy::TOOLS,
    pyright::TOOLS,
    ty::TOOLS,
    go::TOOLS,
    golangci_lint::TOOLS,
    bundlers::TOOLS,
    next::TOOLS,
    swift::TOOLS,
    cmake::TOOLS,
    others::TOOLS,
];

pub fn all() -> impl Iterator<Item = &'static Tool> + Clone {
    TABLE.iter().copied().flatten()
}
