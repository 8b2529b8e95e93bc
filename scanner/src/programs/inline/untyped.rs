//! JavaScript, Perl, Ruby, PHP and awk, read by their strings, assignments and calls.
//!
//! Data flow is coarse here: whatever the code has read may be in whatever it prints, writes or sends.

use std::collections::HashMap;

use super::arguments::tokenize_with;
use super::calls::{Code, Operation};
use super::tokens::{Certainty, Syntax, Token};
use super::walks::picked_endings;
use crate::path;
use crate::process::{Conduct, Detail, Follow, StartedShell};
use crate::programs::common::environment::{home_of_user, load};
use crate::text::{ANY, FRESH, Flow, NUMBER, Text, is_among, is_known, look_up};

const MOST_DEPTH: usize = 8;
const FOLLOW_LINKS: &str = "realpath realdirpath abs_path readlink";

/// Calls by their last name, less any `Sync`.
const CALLS: &[(&str, Operation)] = &[
    ("open fopen sysopen SplFileObject", Operation::Open),
    (
        "readFile createReadStream file_get_contents parse_ini_file readfile file readTextFile File.read \
         File.readlines File.foreach IO.read File.binread",
        Operation::Read,
    ),
    (
        "writeFile createWriteStream truncate file_put_contents writeTextFile File.write IO.write File.binwrite \
         IO.binwrite Bun.write",
        Operation::Write,
    ),
    ("appendFile touch", Operation::Amend),
    ("unlink File.delete", Operation::Delete),
    (
        "rm rmdir rmtree remove_tree rm_r rm_rf rm_f remove_dir remove_entry Deno.remove fs.remove",
        Operation::DeleteTree,
    ),
    ("mkdir mkdir_p make_path", Operation::MakeDirectory),
    ("chdir", Operation::Enter),
    ("copyFile cp cp_r copy", Operation::Copy),
    ("rename mv move", Operation::Move),
    ("link ln", Operation::Link),
    ("symlink ln_s ln_sf", Operation::Symlink),
    ("exec execFile spawn system shell_exec passthru popen proc_open capture2 capture3", Operation::Run),
    ("fetch request curl_exec curl_setopt Net.HTTP HTTP.post HTTP.get https.get http.get", Operation::Request),
    ("atob base64_decode decode_base64 decode64 hex2bin fromCharCode pack unpack1", Operation::Decode),
];
pub const PRINTS: &str =
    "print printf say puts p pp echo log error info stdout stderr STDOUT var_dump var_export print_r readfile die warn";
const SOCKETS: &str = "Socket TCPSocket fsockopen stream_socket_client createConnection socket";

pub struct Reader<'r, 'c, 's> {
    pub code: &'r mut Code<'c, 's>,
    pub syntax: Syntax,
    pub variables: HashMap<String, Text>,
    pub arguments: &'r [Text],
    /// All that the code has read so far.
    pub flow: Flow,
    /// The credentials among what it prints, and among what it may send as a body.
    pub printed: Flow,
    pub posted: Flow,
    /// Perl's handles that write to a command.
    pub pipes: HashMap<String, Text>,
}

pub fn read(code: &mut Code<'_, '_>, source: &Text, arguments: &[Text], syntax: Syntax) {
    let mut reader = Reader {
        code,
        syntax,
        variables: HashMap::new(),
        arguments,
        flow: Flow::default(),
        printed: Flow::default(),
        posted: Flow::default(),
        pipes: HashMap::new(),
    };
    let tokens = tokenize_with(source, syntax, arguments);
    let mentions = |names: &str| tokens.iter().any(|token| matches!(token, Token::Name(name) if is_among(name, names)));
    // Perl's `<*.txt>` is a glob without the word.
    reader.code.has_globs |= mentions("glob");
    reader.code.has_socket = mentions(SOCKETS) || (mentions("connect") && source.contains("net"));
    if mentions("stdin STDIN") || source.contains("(0") {
        reader.flow = reader.code.process.input(Detail::Flow).flow;
    }
    // This variable makes Perl rewrite the files that it reads.
    if source.contains("$^I") {
        reader.code.give_up();
    }
    if tokens
        .iter()
        .any(|token| matches!(token, Token::String(name, _) if is_among(name, "dotenv dotenv/config dotenv/load")))
    {
        load(reader.code.process, &Text::new(".env"));
    }
    reader.statements(&tokens, 0);
    reader.code.sweep_walked(|| picked_endings(source, &tokens));
    let (printed, posted) = (reader.printed.with(&reader.flow), reader.posted);
    let read = [Text::unknown(reader.flow)];
    if code.has_socket {
        code.perform(Operation::SocketSend, &read);
    } else if mentions("fetch request curl_exec HTTP LWP") {
        code.perform(Operation::Request, &read);
        code.send_payload(&posted);
    }
    if mentions(PRINTS) || printed.credential.is_some() {
        code.perform(Operation::Print, &[Text::unknown(printed)]);
    }
}

/// PHP's `FILE_APPEND`, and the modes and flags of the others.
fn says_to_append(options: &[Token<'_>]) -> bool {
    options.iter().any(|token| match token {
        Token::Name(name) => is_among(name, "FILE_APPEND append"),
        Token::String(mode, _) => is_among(mode, "a a+ ab"),
        _ => false,
    })
}

/// Perl's `@ARGV` and Ruby's `*ARGV`, however they are bracketed.
fn is_whole_argument_list(tokens: &[Token<'_>]) -> bool {
    let mut names = tokens.iter().filter(|token| !matches!(token, Token::Sign('{' | '}' | '*') | Token::Name("@")));
    matches!((names.next(), names.next()), (Some(Token::Name("@ARGV" | "ARGV")), None))
}

/// Splits at commas, up to the end of the list. Without parentheses, the statement's end ends it.
pub fn split_arguments<'t, 's>(mut tokens: &'t [Token<'s>], enclosed: bool) -> Vec<&'t [Token<'s>]> {
    let mut arguments = Vec::new();
    loop {
        let argument = first_argument(tokens, enclosed);
        arguments.push(argument);
        let [Token::Sign(','), rest @ ..] = &tokens[argument.len()..] else { return arguments };
        tokens = rest;
    }
}

pub fn first_argument<'t, 's>(tokens: &'t [Token<'s>], enclosed: bool) -> &'t [Token<'s>] {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Sign('(' | '[' | '{') => depth += 1,
            Token::Sign(')' | ']' | '}') if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            Token::Sign(',' | ')' | ']' | '}') => return &tokens[..at],
            Token::Sign(';' | '\n' | '|' | '&') | Token::Name("or" | "and" | "if" | "unless" | "for" | "do")
                if !enclosed =>
            {
                return &tokens[..at];
            }
            _ => {}
        }
    }
    tokens
}

impl Reader<'_, '_, '_> {
    pub fn statements(&mut self, tokens: &[Token<'_>], depth: usize) {
        for (at, token) in tokens.iter().enumerate() {
            let rest = &tokens[at + 1..];
            self.note_exposure(tokens, at);
            match (token, rest) {
                _ if !self.code.process.spend(usize::from(at % 8 == 0)) => return,
                (Token::String(text, _), _) => {
                    self.code.literal(text);
                    self.note_unfollowed_call(text);
                    if is_among(text, "base64 hex") {
                        self.code.perform(Operation::Decode, &[Text::default()]);
                    }
                }
                (Token::Command(text), _) => self.call(Operation::Run, &[&[Token::String(text.clone(), true)]]),
                (Token::Name(name), [Token::Sign('='), value @ ..])
                    if !matches!(value.first(), Some(Token::Sign('=' | '~' | '>'))) =>
                {
                    let exposed = self.exposed(first_argument(value, false));
                    let mut value = self.value(first_argument(value, false), 0);
                    value.flow = value.flow.used().with(&exposed);
                    // A second value means a branch or a loop, which are not followed.
                    let changed = self.variables.get(*name).is_some_and(|earlier| *earlier != value);
                    self.variables.insert((*name).into(), if changed { value.with(ANY) } else { value });
                }
                (Token::Name(name), [Token::Sign('+' | '.'), Token::Sign('='), ..]) => {
                    drop(self.variables.remove(*name))
                }
                (Token::Name("print" | "say"), [Token::Name(handle), text @ ..])
                    if let Some(command) = self.pipes.get(*handle).cloned() =>
                {
                    let mut text = self.value(first_argument(text, false), 0);
                    text.flow.add(&self.flow);
                    self.code.process.set_input(text);
                    self.code.perform(Operation::Run, &[command]);
                }
                (Token::Name(name), _) => {
                    let owner = tokens[..at]
                        .iter()
                        .rev()
                        .take(3)
                        .find(|token| !matches!(token, Token::Sign('.' | ':' | '-' | '>')));
                    let is_method = matches!(tokens[..at].last(), Some(Token::Sign('.' | ':' | '-' | '>')));
                    let owner = if let (Some(Token::Name(owner)), true) = (owner, is_method) { owner } else { "" };
                    self.named_call(owner, name.trim_end_matches("Sync"), rest, depth);
                }
                (Token::Sign(_) | Token::Argument(..), _) => {}
            }
        }
    }

    /// A function that changes files may be called under another name, by a string or on an implied argument.
    fn note_unfollowed_call(&mut self, name: &str) {
        use Operation::{Copy, Delete, DeleteTree, Move, Write};
        let changes =
            matches!(look_up(name.trim_end_matches("Sync"), CALLS), Some(Write | Delete | DeleteTree | Copy | Move));
        // PHP takes a function as its name, as in `array_map("unlink", …)`.
        self.code.deletes_unknown |= self.syntax == Syntax::Php && name == "unlink";
        if self.syntax != Syntax::Awk && (name == "Pathname" || changes) {
            self.code.give_up();
        }
    }

    fn named_call(&mut self, owner: &str, name: &str, rest: &[Token<'_>], depth: usize) {
        let mut arguments = match rest {
            [Token::Sign('('), inside @ ..] => split_arguments(inside, true),
            [Token::String(..) | Token::Name(_) | Token::Argument(..), ..]
                if matches!(self.syntax, Syntax::Perl | Syntax::Ruby) =>
            {
                split_arguments(rest, false)
            }
            _ => {
                self.code.deletes_unknown |= self.syntax != Syntax::Awk && name == "unlink";
                return self.note_unfollowed_call(name);
            }
        };
        self.code.process.spend(arguments.iter().map(|argument| 1 + argument.len()).sum::<usize>() / 16);
        if name == "Pathname" {
            self.note_unfollowed_call(name);
        }
        let qualified = format!("{owner}.{name}");
        let listed = look_up(&qualified, CALLS).or_else(|| look_up(name, CALLS));
        let mode_first = matches!(self.syntax, Syntax::Perl | Syntax::Ruby);
        match (name, listed) {
            _ if self.syntax == Syntax::Awk && name != "system" => {}
            ("exec", _) if owner == "regex" => {}
            ("eval" | "Function" | "instance_eval", _) => match self.value(arguments[0], 0) {
                source if is_known(&source) && depth < MOST_DEPTH => {
                    self.statements(&tokenize_with(&source, self.syntax, self.arguments), depth + 1)
                }
                source if is_known(&source) => self.code.refuse_deeper(&source),
                source => drop(self.code.perform(
                    Operation::Evaluate,
                    &[Text::unknown(Flow::of([&source, &Text::unknown(self.flow.clone())]))],
                )),
            },
            ("chmod" | "chown" | "chmod_R", _) => {
                let files = if mode_first { &arguments[1..] } else { &arguments[..1] };
                files.iter().for_each(|file| self.call(Operation::Metadata, &[file]));
            }
            ("open" | "sysopen", _) if self.syntax == Syntax::Perl => {
                self.perl_open(arguments[0].last(), &arguments[1..], name == "sysopen")
            }
            ("find" | "finddepth", _) if self.syntax == Syntax::Perl || owner == "Find" => {
                let tops: Vec<Text> = arguments.iter().map(|top| self.value(top, 0)).collect();
                self.code.walked.extend(tops.into_iter().filter(|top| is_known(top) && !top.is_empty()));
            }
            ("new", _) if owner == "File" => self.call(Operation::Open, &arguments),
            (_, Some(operation @ (Operation::Delete | Operation::DeleteTree)))
                if mode_first && matches!(&arguments[..], [only] if is_whole_argument_list(only)) =>
            {
                self.arguments
                    .iter()
                    .skip(1)
                    .for_each(|file| drop(self.code.perform(operation, std::slice::from_ref(file))));
            }
            (_, Some(operation @ (Operation::Delete | Operation::DeleteTree))) if mode_first => {
                arguments.retain(|argument| !argument.is_empty());
                // With no argument it works on whatever is at hand.
                arguments.extend(arguments.is_empty().then_some(&[Token::Name("$_")][..]));
                arguments.iter().for_each(|file| self.call(operation, &[file]));
            }
            (_, Some(Operation::Run)) if matches!(&arguments[..], [only] if is_whole_argument_list(only)) => {
                self.code.perform(Operation::Run, self.arguments.get(1..).unwrap_or_default());
            }
            (_, Some(Operation::Run)) => {
                if self.syntax == Syntax::JavaScript {
                    let may_choose = arguments.iter().skip(1).any(|options| may_choose_shell(options));
                    self.code.process.declare(Conduct::Starts(if may_choose {
                        StartedShell::Any
                    } else {
                        StartedShell::System
                    }));
                }
                // A list holds the program's arguments. Options, callbacks and modes are none of them.
                let listed = arguments.iter().flat_map(|argument| match argument {
                    [Token::Sign('['), inside @ ..] => split_arguments(inside, true),
                    _ => vec![*argument],
                });
                let is_word = |word: &&[Token<'_>]| {
                    !matches!(word, [] | [Token::Sign('{' | '('), ..] | [Token::Name("function"), ..])
                };
                let takes_text =
                    name == "popen" || (!mode_first && matches!(name, "exec" | "system" | "passthru" | "proc_open"));
                let words: Vec<_> = listed.filter(is_word).take(if takes_text { 1 } else { usize::MAX }).collect();
                self.call(Operation::Run, &words);
            }
            (_, Some(Operation::Write)) if arguments.iter().skip(2).any(|options| says_to_append(options)) => {
                self.call(Operation::Amend, &arguments);
            }
            (_, Some(operation)) => self.call(operation, &arguments),
            (_, None) if is_among(name, PRINTS) => {
                let values: Vec<Text> = arguments.iter().map(|argument| self.value(argument, 0)).collect();
                self.flow.add(&Flow::of(values.iter().filter(|value| is_known(value))).used());
            }
            (_, None) => {}
        }
    }

    /// `open(F, ">", $file)`, `open(F, ">$file")` and `open(F, "| command")`.
    fn perl_open(&mut self, handle: Option<&Token<'_>>, arguments: &[&[Token<'_>]], by_flags: bool) {
        let values: Vec<Text> = arguments.iter().map(|argument| self.value(argument, 0)).collect();
        let (mode, target) = match &values[..] {
            [file, ..] if by_flags => (">", file.clone()),
            [both] => (&**both, both.with(both.trim_matches(['<', '>', '+', '|', ' ']))),
            [mode, rest @ ..] => (&**mode, Text::join(rest, " ")),
            [] => return,
        };
        if let Some(Token::Name(handle)) = handle.filter(|_| mode.trim().starts_with('|')) {
            self.pipes.insert((*handle).into(), target.clone());
            self.code.process.set_input(Text::default());
        }
        let operation = match mode.trim() {
            mode if mode.starts_with('|') || mode.ends_with('|') => Operation::Run,
            mode if mode.starts_with(">>") || mode.starts_with("+<") => Operation::Amend,
            mode if mode.starts_with(['>', '+']) => Operation::Write,
            _ => Operation::Read,
        };
        let result = self.code.perform(operation, &[target]);
        self.flow.add(&result.flow);
    }

    pub fn call(&mut self, operation: Operation, arguments: &[&[Token<'_>]]) {
        let mut values: Vec<Text> = arguments.iter().map(|argument| self.value(argument, 0)).collect();
        if matches!(operation, Operation::Write | Operation::Amend) {
            values.push(Text::unknown(self.flow.clone()));
        }
        let result = self.code.perform(operation, &values);
        self.flow.add(&result.flow);
    }

    /// The value of an expression that joins strings and known variables. Any other part is a hole.
    pub fn value(&mut self, mut tokens: &[Token<'_>], depth: usize) -> Text {
        use Token::{Name, Sign};
        let mut text = self.code.literal("");
        self.code.process.spend(tokens.len() / 2);
        while let Some(token) = tokens.split_off_first() {
            let piece = match (token, tokens) {
                (
                    Sign('+' | '.' | '(' | ')' | '\n')
                    | Name("my" | "await" | "fs" | "path" | "File" | "os" | "process" | "Dir"),
                    _,
                ) => continue,
                (Name("require"), [Sign('('), Token::String(..), Sign(')'), rest @ ..]) => {
                    tokens = rest;
                    continue;
                }
                (Token::String(string, interpolates), _) => {
                    if *interpolates {
                        self.interpolated(string)
                    } else {
                        Text::new(string)
                    }
                }
                (Name(joins @ ("join" | "resolve" | "expand_path")), [Sign('('), inside @ ..])
                    if depth < MOST_DEPTH =>
                {
                    let mut parts = self.operands(inside, &mut tokens, depth);
                    if *joins == "expand_path" {
                        parts.reverse();
                    }
                    let joined = match &parts[..] {
                        [separator, rest @ ..] if self.syntax == Syntax::Perl => Text::join(rest, separator).value,
                        _ => parts.iter().fold(String::new(), |so_far, part| path::join(&so_far, part)),
                    };
                    let home = home_of_user(self.code.process);
                    Text::flowing(
                        joined.strip_prefix('~').map_or(joined.clone(), |rest| home.value + rest),
                        Flow::of(&parts),
                    )
                }
                (Name(name), [Sign('('), inside @ ..])
                    if depth < MOST_DEPTH && is_among(name.trim_end_matches("Sync"), FOLLOW_LINKS) =>
                {
                    let link = self.operands(inside, &mut tokens, depth).swap_remove(0);
                    link.with(self.code.process.resolve(&link, Follow::All))
                }
                (Name("sprintf"), [Sign('('), inside @ ..]) if depth < MOST_DEPTH => {
                    let parts = self.operands(inside, &mut tokens, depth);
                    let filled =
                        parts[1..].iter().fold(parts[0].value.clone(), |format, value| format.replacen("%s", value, 1));
                    Text::flowing(if filled.contains('%') { ANY.into() } else { filled }, Flow::of(&parts))
                }
                (Name("env"), [Sign('.'), Name(name), rest @ ..])
                | (Name("$ENV"), [Sign('{'), Name(name), Sign('}'), rest @ ..]) => {
                    tokens = rest;
                    self.environment(name)
                }
                (
                    Name("ENV" | "ENVIRON" | "$ENV" | "getenv" | "env"),
                    [Sign(_), Token::String(name, _), Sign(_), rest @ ..],
                ) => {
                    tokens = rest;
                    self.environment(name)
                }
                (Token::Argument(at, certainty), _) => {
                    let mut argument = self.arguments[*at].clone();
                    argument.flow.partial |= *certainty == Certainty::OrAnother;
                    argument
                }
                (Name("homedir" | "home"), _) => home_of_user(self.code.process),
                (Name("cwd" | "pwd" | "getcwd" | "__dirname" | "__DIR__"), _) => Text::new("."),
                (Name("tmpdir" | "sys_get_temp_dir"), _) => Text::new(format!("/tmp/{FRESH}")),
                (Name("0"), []) if text.is_empty() => Text::new(NUMBER),
                (Name(name), _) => self.variables.get(*name).cloned().unwrap_or_else(|| Text::new(ANY)),
                (Sign(_) | Token::Command(_), _) => Text::new(ANY),
            };
            if !self.code.process.spend(piece.len() / 64) {
                break;
            }
            text.push(&piece);
        }
        text
    }

    /// The values of a call's arguments, which start `inside` it. `rest` gets what follows the call.
    fn operands<'t, 'n>(&mut self, inside: &'t [Token<'n>], rest: &mut &'t [Token<'n>], depth: usize) -> Vec<Text> {
        let parts = split_arguments(inside, true);
        *rest = inside.get(parts.iter().map(|part| part.len() + 1).sum()..).unwrap_or_default();
        parts.iter().map(|part| self.value(part, depth + 1)).collect()
    }

    fn environment(&mut self, name: &str) -> Text {
        self.code.process.variable(name).unwrap_or_else(|| Text::new(ANY))
    }

    /// Fills in `$name`, `${name}`, `$ENV{NAME}` and `#{name}`.
    fn interpolated(&mut self, string: &str) -> Text {
        let (mut text, mut rest) = (Text::default(), string);
        let opener = match self.syntax {
            Syntax::Ruby => "#{",
            Syntax::JavaScript => "${",
            Syntax::Perl | Syntax::Php | Syntax::Awk => "$",
        };
        while let Some((before, after)) = rest.split_once(opener) {
            let braced = opener.len() == 2 || after.starts_with('{') || after.starts_with("ENV{");
            let end = if braced {
                after.find('}').map_or(after.len(), |at| at + 1)
            } else {
                crate::syntax::tree::name_length(after)
            };
            let name = after[..end].trim_matches(['{', '}']);
            text.value.push_str(before);
            let variable = self.variables.get(name).or(self.variables.get(&format!("${name}"))).cloned();
            let from_environment = name.strip_prefix("ENV{").or(name.strip_prefix("process.env."));
            let value =
                variable.or(from_environment.map(|name| self.environment(name))).unwrap_or_else(|| Text::new(ANY));
            if !self.code.process.spend(value.len() / 64) {
                break;
            }
            text.push(&value);
            rest = &after[end..];
        }
        text.value.push_str(rest);
        text
    }
}

/// Whether an argument of a `child_process` call may be options that name a shell. Without one, it is `/bin/sh`.
fn may_choose_shell(argument: &[Token<'_>]) -> bool {
    let [Token::Sign('{'), options @ ..] = argument else { return !matches!(argument, [] | [Token::Sign('['), ..]) };
    split_arguments(options, true).iter().any(|option| match option {
        [] | [Token::Name("shell"), Token::Sign(':'), Token::Name("true")] => false,
        [Token::Name(name), Token::Sign(':'), ..] => matches!(*name, "shell" | "__proto__"),
        _ => true,
    })
}
