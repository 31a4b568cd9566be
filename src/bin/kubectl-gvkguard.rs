//! The name under which kubectl finds a plugin. It runs the `gvkguard` beside it.

use std::{env, os::unix::process::CommandExt, process::Command, process::ExitCode};

fn main() -> ExitCode {
    let beside = env::current_exe()
        .map(|own| own.with_file_name("gvkguard"))
        .ok()
        .filter(|path| path.exists());
    let error = Command::new(beside.unwrap_or("gvkguard".into()))
        .arg0("kubectl-gvkguard")
        .args(env::args_os().skip(1))
        .exec();
    eprintln!("error: cannot run gvkguard: {error}");
    ExitCode::from(2)
}
