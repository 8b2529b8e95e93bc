//! What programs do with secrets, whether or not they have a row: print one, load some, or use one unseen.

mod compose;
mod stores;
mod uses;

pub use uses::{run_client, run_unknown};

use crate::effect::Form;
use crate::process::{Detail, Manner, Process, View};
use crate::syntax::tree::name_length;
use crate::text::{Flow, Text, is_among};

/// Adds the secrets that a program comes by itself to what it prints.
pub fn print_own(process: &mut dyn Process<'_>, name: &str, arguments: &[Text]) {
    let has = |words: &str| arguments[1..].iter().any(|word| is_among(word, words));
    let flow = match name {
        "docker" | "podman" | "nerdctl" if has("compose") => compose::rendered(process, arguments),
        "docker-compose" | "podman-compose" => compose::rendered(process, arguments),
        "envsubst" => substituted(process, arguments),
        "yq" => {
            let names =
                arguments.iter().flat_map(|word| word.split("env(").skip(1)).map(|rest| &rest[..name_length(rest)]);
            let values: Vec<Text> = names.filter_map(|name| process.variable(name)).collect();
            Some(Flow::of(&values)).filter(|_| !has("-i --inplace"))
        }
        "ps" if shows_environment(arguments) => Some(process.environment(View::AtStart).flow),
        "npm" | "pnpm" | "yarn" if matches!(arguments, [_, run, env] if run.starts_with("run") && &**env == "env") => {
            Some(process.environment(View::Listing).flow)
        }
        "tmux" if has("show-environment showenv") => Some(process.environment(View::AtStart).flow),
        _ => stores::printed(name, arguments),
    };
    if let Some(flow) = flow.filter(|flow| flow.exposes().is_some() && !has("--help")) {
        let secret = Text::unknown(Flow { partial: false, listing: false, ..flow });
        process.within(Manner::As(Form::Syntax), &mut |process| process.print(&secret));
    }
}

/// BSD's `e` and macOS's `-E` list each process with its environment.
fn shows_environment(arguments: &[Text]) -> bool {
    arguments.windows(2).any(|pair| {
        let is_value =
            pair[0].ends_with(['o', 'O', 'C', 'U', 'p']) || is_among(&pair[0], "-u -g -G -t --sort --user --format");
        match pair[1].strip_prefix('-') {
            Some(letters) => !letters.starts_with('-') && letters.contains('E'),
            None => {
                !is_value && pair[1].contains('e') && pair[1].chars().all(|letter| "aefhjlrsuvwxSH".contains(letter))
            }
        }
    })
}

/// The names after `$` and `${` in a template.
pub fn references(template: &str) -> impl Iterator<Item = &str> {
    let after = template.split('$').skip(1).map(|rest| rest.strip_prefix('{').unwrap_or(rest));
    after.map(|rest| &rest[..name_length(rest)]).filter(|name| !name.is_empty())
}

/// envsubst fills in the variables that its input names, or only those of them that its operand names.
fn substituted(process: &mut dyn Process<'_>, arguments: &[Text]) -> Option<Flow> {
    let (template, wanted) = (process.input(Detail::Exact), arguments.get(1));
    if wanted.is_some_and(|option| option.starts_with('-')) || !process.spend(template.len() / 64) {
        return None;
    }
    let names = references(&template).filter(|name| wanted.is_none_or(|list| references(list).any(|own| own == *name)));
    let values: Vec<Text> = names.filter_map(|name| process.variable(name)).collect();
    Some(Flow { credential: Flow::of(&values).exposes().cloned(), ..Flow::default() })
}
