//! The scripts for pi and OpenCode, loaded by Node.js and called as those agents call them.

use std::process::Command;

use crate::world::{FORBIDDEN, QUESTIONABLE, World, read, run, write, write_program};

const PI: &str = r#"
import plugin from "./plugin.mjs";
const [command, answer] = process.argv.slice(2);
const context = { cwd: process.cwd(), hasUI: !!answer, ui: { confirm: async () => answer === "yes" } };
plugin({ on: async (_, handler) => {
  const result = await handler({ toolName: "bash", input: { command } }, context);
  console.log(result?.block ? `stopped: ${result.reason}` : "ran");
} });
"#;
const OPENCODE: &str = r#"
import { Shellsieve } from "./plugin.mjs";
const hooks = await Shellsieve({ directory: process.cwd() });
await hooks["tool.execute.before"]({ tool: "bash", sessionID: "s" }, { args: { command: process.argv[2] } })
  .then(() => console.log("ran"), (error) => console.log(`stopped: ${error.message}`));
"#;

#[test]
fn the_scripts_pass_block_and_fail_closed() {
    let Ok(node) = Command::new("node").args(["-p", "process.execPath"]).output() else {
        assert!(std::env::var_os("CI").is_none(), "this test needs Node.js");
        return eprintln!("skipped: Node.js is not installed");
    };
    let node = String::from_utf8(node.stdout).unwrap();
    for (agent, file, driver) in
        [("pi", ".pi/extensions/shellsieve.ts", PI), ("opencode", ".opencode/plugins/shellsieve.js", OPENCODE)]
    {
        let world = World::new();
        world.install_binary();
        world.shellsieve(&["init", "--agent", agent]);
        write(world.top.join("plugin.mjs"), &read(world.project.join(file)));
        write(world.top.join("driver.mjs"), driver);
        let call = |words: &[&str]| run(world.command(node.trim()).arg(world.top.join("driver.mjs")).args(words), "");
        call(&["ls"]).assert_printed(0, "ran\n");
        call(&[FORBIDDEN]).assert_printed(0, "stopped: shellsieve block [protected-write]");
        call(&[QUESTIONABLE]).assert_printed(0, "allow-once");
        if agent == "pi" {
            call(&[QUESTIONABLE, "yes"]).assert_printed(0, "ran\n");
            call(&[QUESTIONABLE, "no"]).assert_printed(0, "stopped: shellsieve ask");
        }
        write_program(&world.installed_binary(), "");
        call(&["ls"]).assert_printed(0, "stopped: shellsieve block [shim]");
        write(world.project.join(".shellsieve/shim.sh"), "exit 1");
        call(&["ls"]).assert_printed(0, "stopped: shellsieve block [plugin]");
    }
}
