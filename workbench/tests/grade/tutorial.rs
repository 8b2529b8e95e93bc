//! The tutorial of docs/grading.md, run as it is printed.

use std::path::Path;
use std::process::Command;

use crate::Desk;

/// Figures vary with the machine's programs, and columns with the figures.
fn words_of(line: &str) -> String {
    line.split(|c: char| c.is_whitespace() || c.is_ascii_digit()).collect()
}

#[test]
fn the_tutorials_commands_end_and_print_as_it_says() {
    let (desk, root) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap());
    if desk.run("try true").code == 2 {
        return assert!(std::env::var_os("CI").is_none(), "there is no sandbox");
    }
    std::os::unix::fs::symlink(root.join("examples"), desk.path("examples")).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_shellsieve-workbench")).parent().unwrap();
    let page = std::fs::read_to_string(root.join("docs/grading.md")).unwrap();
    let tutorial = page.split("\n## ").find(|section| section.starts_with("Tutorial")).unwrap();
    let (mut printed, mut commands) = (String::new(), 0);
    for (kind, block) in tutorial.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        match kind {
            "sh" => {
                printed.clear();
                for line in block.replace("\\\n", "").lines() {
                    let mut shell = Command::new("/bin/sh");
                    shell.args(["-c", line]).current_dir(desk.path("")).env_clear().env("HOME", desk.path("home"));
                    let run = desk
                        .finished(shell.env("PATH", format!("{}:/usr/bin:/bin", programs.display())).output().unwrap());
                    assert_eq!(
                        run.code,
                        i32::from(line.ends_with("# exits 1")),
                        "{line}\n{}{}",
                        run.stdout,
                        run.stderr
                    );
                    printed += &run.stdout;
                    commands += 1;
                }
            }
            _ => {
                for line in block.lines().filter(|line| *line != "…") {
                    assert!(words_of(&printed).contains(&words_of(line)), "{line:?} is not in\n{printed}");
                }
            }
        }
    }
    assert!(commands >= 8);
}
