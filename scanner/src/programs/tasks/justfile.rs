//! The recipes of a justfile. An expression is followed if it only joins strings and names.

use foldhash::HashMap;

use super::{TaskFile, run_line};
use crate::path::Resolved;
use crate::process::{Manner, Process, System};
use crate::programs::inline::tokens::Token::{Name, Sign};
use crate::programs::inline::tokens::{Syntax, Token, tokenize};
use crate::text::{ANY, Text, is_among};

/// How deep dependencies and variables are followed.
const MOST_DEPTH: usize = 32;

type Expression<'f> = Vec<Token<'f>>;
type Scope = HashMap<String, String>;

#[derive(Default)]
pub struct Justfile<'f> {
    variables: HashMap<&'f str, Expression<'f>>,
    exported: Vec<&'f str>,
    settings: Vec<&'f str>,
    aliases: HashMap<&'f str, &'f str>,
    recipes: Vec<Recipe<'f>>,
}

#[derive(Default)]
struct Recipe<'f> {
    name: &'f str,
    attributes: String,
    /// As written, such as `+files` or `target="build"`.
    parameters: Vec<&'f str>,
    dependencies: &'f str,
    body: Vec<(usize, &'f str)>,
}

/// One run of `just`.
pub struct Running<'f> {
    pub justfile: Justfile<'f>,
    pub file: &'f Resolved,
    /// Where recipes run.
    pub directory: Resolved,
    pub overrides: Scope,
    /// Whether a recipe's question gets an answer.
    pub is_confirmed: bool,
    pub done: foldhash::HashSet<Vec<String>>,
}

/// The words of a header. Blanks inside quotes or brackets do not separate.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(outside(char::is_whitespace)).filter(|word| !word.is_empty())
}

/// Finds what `is_wanted` picks, outside quotes and brackets.
fn outside(is_wanted: impl Fn(char) -> bool) -> impl FnMut(char) -> bool {
    let mut closers = Vec::new();
    move |character| {
        match (closers.last(), character) {
            (Some(closer), _) if *closer == character => _ = closers.pop(),
            (None | Some(')'), '"' | '\'' | '`') => closers.push(character),
            (None | Some(')'), '(') => closers.push(')'),
            (open, _) => return open.is_none() && is_wanted(character),
        }
        false
    }
}

fn expression(text: &str) -> Expression<'_> {
    tokenize(text, Syntax::Ruby)
}

impl<'f> Justfile<'f> {
    pub fn parse(file: &'f TaskFile, system: System) -> Self {
        let (mut justfile, mut attributes, mut is_in_recipe) = (Self::default(), String::new(), false);
        for (number, line) in (1..).zip(file.text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            if line.starts_with([' ', '\t']) {
                justfile
                    .recipes
                    .last_mut()
                    .filter(|_| is_in_recipe)
                    .into_iter()
                    .for_each(|recipe| recipe.body.push((number, line)));
                continue;
            }
            is_in_recipe = false;
            let line = line.split(outside(|c| c == '#')).next().unwrap_or_default();
            let (head, rest) = line.split_once(outside(|c| c == ':')).unwrap_or((line, "="));
            match (&words(head).collect::<Vec<_>>()[..], rest.strip_prefix('=').map(str::trim)) {
                _ if line.starts_with('[') => attributes.push_str(line),
                (["set", name], Some(value)) if value != "false" => justfile.settings.push(name),
                (["alias", name], Some(recipe)) => _ = justfile.aliases.insert(name, recipe),
                ([export @ .., name], Some(value)) if export.is_empty() || export == ["export"] => {
                    justfile.exported.extend(export.first().map(|_| name));
                    justfile.variables.insert(name, expression(value));
                }
                ([name, parameters @ ..], None) => {
                    let (name, attributes) = (name.trim_start_matches('@'), std::mem::take(&mut attributes));
                    let recipe = Recipe {
                        name,
                        attributes,
                        parameters: parameters.to_vec(),
                        dependencies: rest,
                        body: Vec::new(),
                    };
                    is_in_recipe = recipe.is_for(system);
                    justfile.recipes.extend(is_in_recipe.then_some(recipe));
                }
                _ => {}
            }
        }
        justfile
    }

    fn recipe(&self, name: &str) -> Option<usize> {
        let name = self.aliases.get(name).unwrap_or(&name);
        self.recipes.iter().rposition(|recipe| recipe.name == *name)
    }
}

impl Recipe<'_> {
    fn has(&self, attributes: &str) -> bool {
        self.attributes.split(['[', ']', ',', '(', ':', ' ']).any(|word| is_among(word, attributes))
    }

    fn is_for(&self, system: System) -> bool {
        self.has(if system == System::MacOs { "macos unix" } else { "linux unix" })
            || !self.has("linux macos windows openbsd")
    }
}

impl Running<'_> {
    /// Runs recipes, each with as many of the words after it as it has parameters. No word means the first recipe.
    pub fn run(&mut self, process: &mut dyn Process<'_>, mut words: &[String]) {
        if words.is_empty() && !self.justfile.recipes.is_empty() {
            let marked = self.justfile.recipes.iter().position(|recipe| recipe.has("default"));
            self.run_recipe(process, marked.unwrap_or(0), &[], 0);
        }
        while let Some(index) = words.split_off_first().and_then(|name| self.justfile.recipe(name)) {
            let parameters = &self.justfile.recipes[index].parameters;
            let takes_all = parameters.last().is_some_and(|last| last.starts_with(['+', '*']));
            let (arguments, rest) =
                words.split_at(if takes_all { words.len() } else { parameters.len().min(words.len()) });
            self.run_recipe(process, index, arguments, 0);
            words = rest;
        }
    }

    fn run_recipe(&mut self, process: &mut dyn Process<'_>, index: usize, arguments: &[String], depth: usize) {
        let recipe = &self.justfile.recipes[index];
        let is_new = self.done.insert([&[recipe.name.into()], arguments].concat());
        let is_run = is_new && depth < MOST_DEPTH && (self.is_confirmed || !recipe.has("confirm"));
        if !is_run || !process.spend(1 + self.justfile.recipes.len() / 16) {
            return;
        }
        let mut scope = Scope::default();
        for (at, parameter) in recipe.parameters.iter().enumerate() {
            let (name, default) = parameter.split_once('=').map_or((*parameter, None), |(name, own)| (name, Some(own)));
            let given = if name.starts_with(['+', '*']) { arguments.get(at..) } else { arguments.get(at..=at) };
            let value = match (given.filter(|words| !words.is_empty()), default) {
                (Some(words), _) => words.join(" "),
                (None, Some(default)) => self.value(process, &expression(default), &scope, 0),
                (None, None) if name.starts_with('*') => String::new(),
                (None, None) => return,
            };
            scope.insert(name.trim_start_matches(['+', '*', '$']).into(), value);
        }
        let (before, after) = recipe.dependencies.split_once("&&").unwrap_or((recipe.dependencies, ""));
        self.run_dependencies(process, before, &scope, depth);
        process.within(Manner::Child, &mut |process| {
            self.run_body(process, &self.justfile.recipes[index], &scope, arguments)
        });
        self.run_dependencies(process, after, &scope, depth);
    }

    fn run_dependencies(&mut self, process: &mut dyn Process<'_>, list: &str, scope: &Scope, depth: usize) {
        for dependency in words(list) {
            let mut parts =
                words(dependency.strip_prefix('(').and_then(|own| own.strip_suffix(')')).unwrap_or(dependency));
            let Some(index) = parts.next().and_then(|name| self.justfile.recipe(name)) else { continue };
            let arguments: Vec<String> = parts.map(|part| self.value(process, &expression(part), scope, 0)).collect();
            self.run_recipe(process, index, &arguments, depth + 1);
        }
    }

    fn run_body(&self, process: &mut dyn Process<'_>, recipe: &Recipe<'_>, scope: &Scope, arguments: &[String]) {
        let is_set = |setting| self.justfile.settings.contains(&setting) || recipe.has(setting);
        if !recipe.has("no-cd") {
            process.enter(&self.directory);
        }
        if is_set("working-directory") {
            let named =
                recipe.attributes.split_once("working-directory").and_then(|(_, rest)| rest.split(['\'', '"']).nth(1));
            process.enter(named.unwrap_or(&ANY.to_string()));
        }
        let parameters = scope
            .keys()
            .map(|name| &**name)
            .filter(|name| is_set("export") || recipe.parameters.iter().any(|own| own.contains(&format!("${name}"))));
        let variables = self
            .justfile
            .variables
            .keys()
            .copied()
            .filter(|name| is_set("export") || self.justfile.exported.contains(name));
        for name in variables.chain(parameters) {
            let value = self.value(process, &[Name(name)], scope, 0);
            process.set_variable(name, Some(Text::new(value)));
        }
        let positional =
            arguments.iter().fold("set --".to_owned(), |all, word| format!("{all} {}", Text::new(word).quoted()));
        let start = if is_set("positional-arguments") { positional + "; " } else { String::new() };
        let Some(&(first, first_line)) = recipe.body.first() else { return };
        let indent = &first_line[..first_line.len() - first_line.trim_start().len()];
        let mut lines = recipe.body.iter().map(|(number, line)| (*number, line.strip_prefix(indent).unwrap_or(line)));
        if let Some(interpreter) = first_line.trim_start().strip_prefix("#!") {
            let script = self.filled(process, &lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n"), scope);
            let is_shell = interpreter.split(['/', ' ']).any(|word| is_among(word, "sh bash zsh dash"));
            return if is_shell { run_line(process, self.file, first, &(start + &script)) } else { Default::default() };
        }
        while let Some((number, line)) = lines.next() {
            let mut line = line.trim_start_matches(['@', '-']).to_owned();
            while line.ends_with('\\')
                && let Some((_, next)) = lines.next()
            {
                line.extend(["\n", next]);
            }
            let command = self.filled(process, &line, scope);
            run_line(process, self.file, number, &format!("{start}{command}"));
        }
    }

    /// The text with each `{{…}}` filled in.
    fn filled(&self, process: &mut dyn Process<'_>, text: &str, scope: &Scope) -> String {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("{{") {
            let (value, tail) = match (after.strip_prefix("{{"), after.split_once("}}")) {
                (None, Some((inside, tail))) => (self.value(process, &expression(inside), scope, 0), tail),
                (Some(tail), _) => ("{{".into(), tail),
                (None, None) => (ANY.into(), ""),
            };
            filled.extend([before, &value]);
            rest = tail;
        }
        filled + rest
    }

    fn value(&self, process: &mut dyn Process<'_>, tokens: &[Token<'_>], scope: &Scope, depth: usize) -> String {
        let mut value = String::new();
        for part in tokens.split_inclusive(|token| matches!(token, Sign('+' | '/'))) {
            if depth > MOST_DEPTH || !process.spend(1 + value.len() / 256) {
                return ANY.into();
            }
            let (operand, joint) = match part {
                [operand @ .., Sign('/')] => (operand, "/"),
                [operand @ .., Sign('+')] | operand => (operand, ""),
            };
            let own = match operand {
                [] => String::new(),
                [Token::String(text, _)] => text.clone(),
                [Name("justfile_directory" | "justfile_dir"), Sign('('), Sign(')')] => self.file.parent().into(),
                [Name("quote"), Sign('('), inner @ .., Sign(')')] => {
                    Text::new(self.value(process, inner, scope, depth + 1)).quoted()
                }
                // A name may have dashes in it.
                _ if let Some(name) = operand.iter().map(name_part).collect::<Option<String>>() => {
                    match (scope.get(&name).or(self.overrides.get(&name)), self.justfile.variables.get(&*name)) {
                        (Some(given), _) => given.clone(),
                        (None, Some(written)) => self.value(process, written, &Scope::default(), depth + 1),
                        (None, None) => ANY.into(),
                    }
                }
                _ => return ANY.into(),
            };
            value.extend([&*own, joint]);
        }
        value
    }
}

fn name_part<'t>(token: &Token<'t>) -> Option<&'t str> {
    match token {
        Name(part) => Some(part),
        Sign('-') => Some("-"),
        _ => None,
    }
}
