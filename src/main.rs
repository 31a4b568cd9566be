fn main() -> std::process::ExitCode {
    gvkguard::main()
}
