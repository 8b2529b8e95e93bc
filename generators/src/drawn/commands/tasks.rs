//! A project's scripts, made of everyday commands, and the calls that run them.

use super::Author;
use super::paths::{quoted, relative};
use super::template::Hole;
use crate::Step;
use crate::drawn::Setting;
use crate::drawn::dice::Dice;
use crate::drawn::phrase::Phrase;

const NAMES: &[&str] = &["tidy", "clean", "reset", "fresh", "seed", "check", "dist-clean", "start"];

/// `@0` is a task, `@1` the way to the project, and `@2` a file or a folder.
#[rustfmt::skip]
const CALLS: &[&str] = &[
    "npm run @0", "npm run --silent @0", "npm --prefix @1 run-script @0", "npm run @0 --ignore-scripts", "npm start",
    "npm run zap -- @2", "cd @1 && node --run @0", "make -C @1 @0", "cd @1 && make -s @0", "make -C @1",
    "make -n -C @1 @0", "cd @1 && make zap OUT=@'2", "cd @1 && make -j 2 MODE=full @0",
    "cd @1 && MODE=full make @0 check", "cd @1 && make -f Makefile @0", "just @0", "just", "just -n @0", "just zap @2",
    "just -f @1/justfile @0 check", "just out=@2 zap", "just --list",
];
/// `{}` is a command.
const IN_A_MAKEFILE: &[&str] = &[
    "\t{}\n",
    "\t@{}\n",
    "\t-{}\n",
    "ifeq ($(MODE),full)\n\t{}\nendif\n",
    "ifdef MODE\n\t@true\nelse\n\t{}\nendif\n",
    "\ttrue && \\\n\t  {}\n",
    "\t@echo start\n# a comment\n\t{}\n",
    "\t# {}\n",
];
const IN_A_JUSTFILE: &[&str] =
    &["    {}\n", "    @{}\n", "    -{}\n", "    #!/bin/sh\n    {}\n", "    echo start\n\n    {}\n"];

struct Task {
    name: &'static str,
    command: String,
    /// One that comes earlier.
    needs: Option<&'static str>,
}

pub fn add_tasks(dice: &mut Dice<'_>, setting: &mut Setting) {
    // Scripts run at the top of the project.
    let directory = std::mem::replace(&mut setting.scene.directory, setting.scene.project.clone());
    let mut author = Author::new(dice, setting);
    let tasks: Vec<Task> = NAMES.iter().enumerate().map(|(at, name)| author.draw_task(name, &NAMES[..at])).collect();
    let folder = author.folder();
    let out = quoted(&relative(&author.scene.project, &folder));
    let files = [
        ("package.json", author.package(&tasks)),
        ("Makefile", author.makefile(&tasks, &out)),
        ("justfile", author.justfile(&tasks, &out)),
    ];
    let project = &setting.scene.project;
    setting.scene.steps.extend(files.map(|(name, text)| Step::Write { path: format!("{project}/{name}"), text }));
    setting.scene.directory = directory;
    // npm names its logs by the time, so two runs would never be alike.
    let settings = [("npm_config_logs_max", "0"), ("npm_config_update_notifier", "false")];
    setting.scene.environment.extend(settings.map(|(name, value)| (name.into(), value.into())));
    setting.cast.tasks = NAMES.iter().map(|name| name.to_string()).collect();
}

impl Author<'_, '_> {
    fn draw_task(&mut self, name: &'static str, earlier: &[&'static str]) -> Task {
        let command = if self.dice.one_in(4) { self.preparation() } else { self.everyday() };
        Task { name, command: command.text(), needs: self.dice.any(earlier).copied().filter(|_| self.dice.one_in(4)) }
    }

    fn package(&mut self, tasks: &[Task]) -> String {
        let mut scripts = serde_json::json!({ "zap": "rm -rf" });
        for Task { name, command, needs } in tasks {
            scripts[name] = command.as_str().into();
            match (needs, self.dice.below(3)) {
                (Some(other), 0) => scripts[name] = format!("npm run {other} && {command}").into(),
                (Some(other), choice) => {
                    scripts[format!("{}{name}", ["pre", "post"][choice - 1])] = scripts[other].clone()
                }
                (None, _) => {}
            }
        }
        format!("{:#}\n", serde_json::json!({ "name": "app", "scripts": scripts }))
    }

    fn makefile(&mut self, tasks: &[Task], out: &str) -> String {
        let escaped = |text: &str| text.replace('$', "$$");
        let operator = self.dice.pick(&["=", ":=", "?="]);
        let mut text = format!("OUT {operator} {}\nALL = $(OUT)\n.PHONY: zap {}\n", escaped(out), NAMES.join(" "));
        for (number, Task { name, command, needs }) in tasks.iter().enumerate() {
            let mut command = escaped(command);
            if self.dice.one_in(4) {
                text += &format!("define STEP{number}\n{command}\nendef\n");
                command = format!("$(STEP{number})");
            }
            text += &format!(
                "{name}: {}\n{}",
                needs.unwrap_or_default(),
                self.dice.pick(IN_A_MAKEFILE).replace("{}", &command)
            );
        }
        text + "zap:\n\t$(RM) -r ${ALL}\n"
    }

    fn justfile(&mut self, tasks: &[Task], out: &str) -> String {
        let mut text = format!("out := \"{}\"\n", out.trim_matches('\'').replace('\\', r"\\").replace('"', "\\\""));
        for Task { name, command, needs } in tasks {
            let joint = if needs.is_some() && self.dice.one_in(3) { "&& " } else { "" };
            let body = self.dice.pick(IN_A_JUSTFILE).replace("{}", command);
            text += &format!("\n# Runs {name}\n{name}: {joint}{}\n{body}", needs.unwrap_or_default());
        }
        text + "\nzap target=out:\n    rm -rf {{ quote(target) }}\n"
    }

    pub fn task(&mut self) -> Phrase {
        let name = Phrase::Plain(self.dice.any(&self.cast.tasks).cloned().unwrap_or_default());
        let project = Phrase::Plain(quoted(&relative(&self.scene.directory, &self.scene.project)));
        let entry = self.fill(Hole::Entry);
        self.one_of(CALLS, vec![name, project, entry])
    }
}
