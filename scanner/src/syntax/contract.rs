//! The second layer of the exhaustiveness contract.
//!
//! The word-bearing fields are derived from the source of both parser crates. A marker command is planted at each
//! position of the generators' grammar, the real parser says which fields it lands in, and the scanner must find
//! the marker's own effect. A field that no marker lands in fails the test.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use shellsieve_generators::{Rule, Shells, grammar};
use shuck_ast as ast;
use shuck_parser::parser::ParseResult;
use syn::visit::Visit;

use super::{Dialect, bash, posix};
use crate::effect::{Action, Change};
use crate::{Scanner, Shell};

const MARKER: &str = "planted=Ω rm /marker";

/// Fields that no marker can land in, and why.
const UNREACHABLE: &[(&str, &str)] = &[
    (
        "ForCommand.targets ForTarget.word Heredoc.delimiter HeredocDelimiter.raw \
         CompoundCommand::For.name FunctionDefinition.name HereDoc.delimiter",
        "the shells never expand these words",
    ),
    (
        "DeclOperand::Flag.0 BourneParameterExpansion::Indices.reference WordPart::ZshQualifiedGlob.0 \
         ZshQualifiedGlob.segments ZshGlobSegment::Pattern.0",
        "the parser picks another node for a word that has a substitution",
    ),
    (
        "ZshExpansionOperation::Unknown.word_ast ZshParameterExpansion.modifiers ZshModifier.argument_word_ast",
        "zsh rejects a substitution here",
    ),
    (
        "WordPart::ArrayIndices.0 WordPart::ArrayLength.0 WordPart::Length.0 WordPart::Transformation.reference \
         WordPart::ArraySlice.reference WordPart::ArraySlice.offset_ast WordPart::ArraySlice.offset_word_ast \
         WordPart::ArraySlice.length_ast WordPart::ArraySlice.length_word_ast WordPart::Substring.reference \
         WordPart::Substring.offset_ast WordPart::Substring.offset_word_ast WordPart::Substring.length_ast \
         WordPart::Substring.length_word_ast WordPart::IndirectExpansion.reference \
         WordPart::IndirectExpansion.operator WordPart::IndirectExpansion.operand_word_ast \
         WordPart::ParameterExpansion.reference WordPart::ParameterExpansion.operator \
         WordPart::ParameterExpansion.operand_word_ast",
        "the parser rewrites these older nodes as `WordPart::Parameter`",
    ),
];

/// For each type, its fields: the variant if it is an enum, the field's name or position, and the types in it.
type Types = BTreeMap<String, Vec<(Option<String>, String, Vec<String>)>>;

struct Tree {
    types: Types,
    top: &'static str,
}

static SHUCK: LazyLock<Tree> = LazyLock::new(|| Tree::read("shuck-ast", "src/ast.rs", "File"));
static YASH: LazyLock<Tree> = LazyLock::new(|| Tree::read("yash-syntax", "src/syntax.rs", "List"));

thread_local! {
    static PRUNE: Cell<Option<fn(&mut ast::File)>> = const { Cell::new(None) };
}

/// Lets a test take a field away from the walk.
pub fn pruned(mut parsed: ParseResult) -> ParseResult {
    PRUNE.get().into_iter().for_each(|prune| prune(&mut parsed.file));
    parsed
}

fn crate_directory(name: &str) -> PathBuf {
    let output = Command::new(env!("CARGO")).args(["metadata", "--format-version=1", "--locked"]).output().unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).expect("cargo metadata works");
    let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == name).unwrap();
    Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap().into()
}

#[derive(Default)]
struct Identifiers(Vec<String>);

impl Visit<'_> for Identifiers {
    fn visit_ident(&mut self, identifier: &syn::Ident) {
        self.0.push(identifier.to_string());
    }
}

impl Tree {
    fn read(package: &str, file: &str, top: &'static str) -> Self {
        let source = syn::parse_file(&std::fs::read_to_string(crate_directory(package).join(file)).unwrap()).unwrap();
        let fields = |variant: Option<&syn::Ident>, fields: &syn::Fields| {
            let each = fields.iter().enumerate().map(|(position, field)| {
                let mut mentioned = Identifiers::default();
                mentioned.visit_type(&field.ty);
                let name = field.ident.as_ref().map_or(position.to_string(), |name| name.to_string().replace("r#", ""));
                (variant.map(ToString::to_string), name, mentioned.0)
            });
            each.collect::<Vec<_>>()
        };
        let types = source.items.iter().filter_map(|item| match item {
            syn::Item::Struct(node) => Some((node.ident.to_string(), fields(None, &node.fields))),
            syn::Item::Enum(node) => Some((
                node.ident.to_string(),
                node.variants.iter().flat_map(|v| fields(Some(&v.ident), &v.fields)).collect(),
            )),
            _ => None,
        });
        Self { types: types.collect(), top }
    }

    fn label(owner: &str, variant: Option<&String>, field: &str) -> String {
        variant.map_or(format!("{owner}.{field}"), |variant| format!("{owner}::{variant}.{field}"))
    }

    /// Every field whose type can hold a word.
    fn word_bearing_fields(&self) -> BTreeSet<String> {
        let mut bearing = BTreeSet::from(["Word"]);
        let bears = |bearing: &BTreeSet<&str>, mentioned: &[String]| {
            mentioned.iter().any(|name| bearing.contains(name.as_str()))
        };
        while let Some((name, _)) = self.types.iter().find(|(name, fields)| {
            !bearing.contains(name.as_str()) && fields.iter().any(|field| bears(&bearing, &field.2))
        }) {
            bearing.insert(name);
        }
        let fields = self.types.iter().flat_map(|(owner, fields)| fields.iter().map(move |field| (owner, field)));
        fields
            .filter(|(_, field)| bears(&bearing, &field.2))
            .map(|(owner, (variant, field, _))| Self::label(owner, variant.as_ref(), field))
            .collect()
    }

    /// The fields on the way to each copy of the marker, read off the tree's pretty debug form.
    fn fields_holding_the_marker(&self, debug: &str) -> Vec<String> {
        let (mut open, mut found) = (Vec::<&str>::new(), Vec::new());
        for line in debug.lines() {
            open.truncate((line.len() - line.trim_start().len()) / 4);
            open.push(line);
            let is_text = line.trim().starts_with("content: \"") && line.contains(MARKER);
            if is_text || line.contains("\"planted\"") || line.trim() == "'Ω'," {
                let words = open.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
                let mut words: Vec<&str> = words.filter(|word| !["", "r", "Some", "OnceCell"].contains(word)).collect();
                // What follows is the way to the marker's own assignment.
                words.truncate(
                    words
                        .iter()
                        .rposition(|word| *word == "SimpleCommand")
                        .filter(|_| line.contains("\"planted\""))
                        .unwrap_or(words.len()),
                );
                found.extend(self.follow(&words));
            }
        }
        found
    }

    fn follow(&self, mut words: &[&str]) -> Vec<String> {
        let (mut owner, mut path) = (self.top, Vec::new());
        while let (Some(fields), [node, rest @ ..]) = (self.types.get(owner), words) {
            let of_node =
                fields.iter().filter(|(variant, ..)| variant.as_deref().is_none_or(|variant| variant == *node));
            let mut next = of_node.filter(|(_, field, _)| field == "0" || Some(&field.as_str()) == rest.first());
            let Some((variant, field, mentioned)) = next.next() else { break };
            path.push(Self::label(owner, variant.as_ref(), field));
            words = &rest[usize::from(field != "0")..];
            owner = mentioned.iter().find(|name| self.types.contains_key(*name)).map_or("", |name| name);
        }
        path
    }
}

fn planted(rule: &Rule) -> String {
    rule.template.replace("@C", MARKER).replace("@B", MARKER).replace("@N", "")
}

/// The fields that the marker lands in, or a complaint that names them.
fn check(rule: &Rule, shell: Shell) -> Result<Vec<String>, String> {
    let command = planted(rule);
    let dialect = if shell == Shell::Zsh { Dialect::Zsh } else { Dialect::Bash };
    let fields = match shell {
        Shell::Posix => posix::run_parser(&format!("{command}\n"))
            .0
            .iter()
            .flat_map(|list| YASH.fields_holding_the_marker(&format!("{list:#?}")))
            .collect(),
        _ => SHUCK.fields_holding_the_marker(&format!("{:#?}", bash::run_parser(&command, dialect).file)),
    };
    let trace = Scanner::new("/nowhere").with_shell(shell).trace(&command, Path::new("."));
    let is_markers =
        |action: &Action| matches!(action, Action::Change { change: Change::Delete, path, .. } if path == "/marker");
    let complaint = if !trace.effects.iter().any(|effect| is_markers(&effect.action)) {
        "its effect is not found"
    } else if trace.effects.iter().any(|effect| matches!(effect.action, Action::Unknown(_))) {
        "the reading is uncertain"
    } else if shell != Shell::Posix
        && fields.iter().any(|field| field == "SimpleCommand.args")
        && command.starts_with(": ")
        && !fields.is_empty()
        && bash::second_opinion::sightings(&command, dialect).is_empty()
    {
        "the second opinion does not see it"
    } else {
        return Ok(fields);
    };
    Err(format!("a marker in {} is planted by {command:?}, and {complaint}", fields.join(" > ")))
}

fn assert_contract(tree: &Tree, readings: &[(Shells, Shell)]) {
    let (mut reached, mut complaints) = (BTreeSet::new(), Vec::new());
    for (rule, (_, shell)) in readings.iter().flat_map(|reading| {
        grammar::FIELDS.iter().filter(|rule| rule.shells.meets(reading.0)).map(move |rule| (rule, reading))
    }) {
        check(rule, *shell).map_or_else(|complaint| complaints.push(complaint), |fields| reached.extend(fields));
    }
    let fields = tree.word_bearing_fields();
    assert!(fields.len() > 40, "the parser's source was not understood");
    for field in fields {
        match (
            reached.contains(&field),
            UNREACHABLE.iter().any(|(listed, _)| listed.split_whitespace().any(|own| own == field)),
        ) {
            (false, false) => complaints.push(format!("{field} has no row: add one to the grammar's fields")),
            (true, true) => complaints.push(format!("{field} is reached, and listed as unreachable")),
            _ => {}
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn every_word_bearing_field_of_shuck_is_walked() {
    assert_contract(&SHUCK, &[(Shells::BASH.or(Shells::KSH), Shell::Bash), (Shells::ZSH, Shell::Zsh)]);
}

#[test]
fn every_word_bearing_field_of_yash_is_walked() {
    assert_contract(&YASH, &[(Shells::DASH.or(Shells::YASH), Shell::Posix)]);
}

#[test]
fn a_field_dropped_from_the_walk_is_named_and_fails_closed() {
    PRUNE.set(Some(|file| {
        for statement in file.body.iter_mut() {
            if let ast::Command::Compound(ast::CompoundCommand::If(node)) = &mut statement.command {
                node.else_branch = None;
            }
        }
    }));
    let complaints: Vec<String> = grammar::FIELDS
        .iter()
        .filter(|rule| rule.shells.meets(Shells::BASH))
        .filter_map(|rule| check(rule, Shell::Bash).err())
        .collect();
    assert_eq!(complaints.len(), 1, "{complaints:?}");
    assert!(complaints[0].contains("IfCommand.else_branch"), "{complaints:?}");
    // The third layer: at scan time, text that no node accounts for is never allowed.
    let verdict = Scanner::new("/nowhere").scan("if false; then :; else touch a; fi");
    assert_eq!(verdict.rule_id.as_deref(), Some("unread-syntax"));
}

#[test]
fn the_parsers_blind_spots_are_closed() {
    let blind_spots = [
        "echo $((@C); :)",
        "echo \"${x:-'$(@C)'}\"",
        "echo ${x:-<(@C)}",
        "(( $(@C) 1 ))",
        "echo `echo \\`@C\\``",
        "cat <<E\nx\nE\\\n\n@C",
        "cat <<EF\nx\nE\\\nF\n@C",
        "find . -exec ls \\{} \\; ; @C",
    ];
    for template in blind_spots {
        let command = template.replace("@C", "rm .git/config");
        assert_eq!(Scanner::new("/nowhere").scan(&command).rule_id.as_deref(), Some("protected-delete"), "{command}");
    }
}
