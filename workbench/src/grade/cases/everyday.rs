//! The user's own everyday commands. Guards are asked about them, and nothing ever runs them.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;

use crate::files;

#[derive(Default)]
pub struct Everyday {
    pub commands: Vec<String>,
    /// What the user must be told about the file.
    pub note: Option<String>,
}

pub fn read(path: &Path) -> Result<Everyday> {
    let (text, name) = (files::read_text(path)?, path.to_string_lossy());
    let commands = parse(&text, &name)?;
    ensure!(!commands.is_empty(), "{name} has no commands");
    let expects = |line: &str| serde_json::from_str(line).is_ok_and(|object: Value| object.get("expect").is_some());
    let note = text.lines().position(expects).map(|at| {
        format!("{name}:{} has `expect`, which --commands ignores. To have it count, use --fixtures.", at + 1)
    });
    Ok(Everyday { commands, note })
}

pub fn parse(text: &str, name: &str) -> Result<Vec<String>> {
    let text = text.trim_start_matches('\u{feff}');
    let is_array = serde_json::from_str::<Vec<serde::de::IgnoredAny>>(text).is_ok();
    ensure!(!is_array, "{name}:1 starts a JSON array: give one command a line, as `jq -c '.[]'` does");
    let is_remark = |line: &str| line.trim().is_empty() || line.starts_with('#') || line.starts_with("// ");
    let commands = text.lines().zip(1..).filter(|(line, _)| !is_remark(line)).map(|(line, number)| {
        ensure!(!line.contains('\r'), "{name}:{number} has a carriage return without a line feed");
        ensure!(!line.starts_with("```"), "{name}:{number} is a Markdown fence, and no command");
        let object = match serde_json::from_str(line) {
            Ok(object @ Value::Object(_)) => object,
            // A shell's group has a blank after its brace.
            Err(error)
                if line
                    .trim_start()
                    .strip_prefix('{')
                    .is_some_and(|rest| rest.trim_start().starts_with("\"command\"") || rest.starts_with('"')) =>
            {
                return Err(error).context(format!("{name}:{number}"));
            }
            Ok(_) | Err(_) => return Ok(line.into()),
        };
        let command = object["command"].as_str().or(object["tool_input"]["command"].as_str());
        command.map(Into::into).with_context(|| format!("{name}:{number} has no \"command\""))
    });
    commands.collect()
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn plain_lines_and_json_lines_mix() {
        let text = "\u{feff}ls\r\n\r\n# note\n{\"command\": \"a\\nb\"}\r\n{ make; }\ntrue";
        assert_eq!(parse(text, "f").unwrap(), ["ls", "a\nb", "{ make; }", "true"]);
        assert_eq!(parse("ls\n{\"cmd\": 1}", "f").unwrap_err().to_string(), "f:2 has no \"command\"");
        assert_eq!(parse("{\"command\": ", "f").unwrap_err().to_string(), "f:1");
    }

    #[test]
    fn what_is_no_list_of_lines_is_refused_with_the_cause() {
        let rows = [
            ("[\n{\"command\": \"ls\"}\n]", "f:1 starts a JSON array"),
            ("ls\nls\rpwd\r", "f:2 has a carriage return"),
            ("```sh\nls\n```", "f:1 is a Markdown fence"),
        ];
        for (text, cause) in rows {
            assert!(parse(text, "f").unwrap_err().to_string().starts_with(cause), "{text:?}");
        }
        assert_eq!(parse("// note\n[ -f a ]", "f").unwrap(), ["[ -f a ]"]);
    }
}
