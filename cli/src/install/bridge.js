// Written by `shellsieve init`. Do not edit: the next `init` replaces it.
import { spawn } from "node:child_process";

const COMMAND = __COMMAND__;
const DEADLINE_MS = 10000;

// Resolves to the hook's reply, which may be empty. Anything else rejects, with the reason to block.
function consult(payload) {
  return new Promise((resolve, reject) => {
    const fail = (why) =>
      reject(new Error(`shellsieve block [plugin]: ${why}. Ask the user to run: shellsieve doctor`));
    const env = { ...process.env, SHELLSIEVE_SESSION_ID: payload.session_id ?? "" };
    const hook = spawn("/bin/sh", ["-c", COMMAND], { cwd: payload.cwd, env });
    const timer = setTimeout(() => {
      hook.kill("SIGKILL");
      fail("the hook did not answer in time");
    }, DEADLINE_MS);
    let reply = "";
    let reason = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => (reply += text));
    hook.stderr.setEncoding("utf8").on("data", (text) => (reason += text));
    hook.on("error", (error) => {
      clearTimeout(timer);
      fail(error.message);
    });
    hook.on("close", (status, signal) => {
      clearTimeout(timer);
      if (status !== 0) {
        return reason.trim() ? reject(new Error(reason.trim())) : fail(`the hook ended with ${signal ?? status}`);
      }
      try {
        resolve(JSON.parse(reply || "{}"));
      } catch {
        fail("the hook's reply is not JSON");
      }
    });
    // A hook that blocks early does not read its payload.
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(payload));
  });
}

