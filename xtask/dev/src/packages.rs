//! Makes sure that the system has the programs and libraries that a task needs.

use std::process::Command;

use crate::{Result, succeed};

/// Mesa's software driver, glslang, and an X server with what winit loads.
pub const FOR_TESTS: &[&str] = &[
    "glslang-tools",
    "libegl1",
    "libegl-mesa0",
    "libgl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libx11-xcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon-x11-0",
    "xauth",
    "xdotool",
    "xvfb",
];

/// On Debian and its relatives, installs those of `packages` that are missing. Elsewhere, says
/// what to install unless all of `programs` start.
pub fn require(packages: &[&str], programs: &[&str]) -> Result {
    let query = Command::new("dpkg-query")
        .args(["--show", "--showformat=${Package} ${db:Status-Status}\n"])
        .output();
    let Ok(installed) = query else {
        let starts = |program: &&&str| Command::new(program).arg("--version").output().is_ok();
        return match programs.iter().find(|program| !starts(program)) {
            None => Ok(()),
            Some(missing) => {
                let names = packages.join(", ");
                Err(format!("`{missing}` is missing. Install this system's form of these Debian packages: {names}").into())
            }
        };
    };
    let installed = String::from_utf8_lossy(&installed.stdout);
    let is_missing =
        |package: &&&str| !installed.lines().any(|line| line == format!("{package} installed"));
    let missing: Vec<&str> = packages.iter().filter(is_missing).copied().collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Installing {}", missing.join(", "));
    let apt = |arguments: &[&str]| {
        let mut command = Command::new(if is_root() { "env" } else { "sudo" });
        succeed(
            command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]).args(arguments),
        )
    };
    // One unreachable source fails the update, though the packages may well come from another.
    apt(&["update"]).unwrap_or_else(|error| eprintln!("warning: {error}"));
    apt(&[&["install", "--yes", "--no-install-recommends"], &missing[..]].concat())
}

pub fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}
