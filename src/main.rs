//! `src/lib.rs` has the map of the modules.

fn main() -> std::process::ExitCode {
    dawnwatch::cli::main()
}
