//! The `gvkguard` program.

fn main() -> std::process::ExitCode {
    gvkguard::main()
}
