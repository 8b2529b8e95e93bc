//! What calls into Python's library do, and the values of those that are followed.

use ruff_python_ast::{self as ast, Expr};

use super::environment::{PAYLOADS, is_environment, through};
use super::expressions::filled;
use super::{MOST_EVAL_DEPTH, MOST_VALUES, Values, Walker, bounded, combinations, read_at, unknown};
use crate::path;
use crate::process::{Conduct, Detail, Follow, Manner, StartedShell};
use crate::programs::common::environment::home_of_user;
use crate::programs::common::files::exists;
use crate::programs::common::network::carries_key;
use crate::programs::common::streams::read_all;
use crate::programs::inline::calls::Operation;
use crate::text::{
    ANY, FRESH, Flow, NAME, NUMBER, Remote, Text, deep_shape_of, is_among, is_known, look_up, split_quoted,
};

/// Functions by their full name.
pub const FUNCTIONS: &[(&str, Operation)] = &[
    (
        "open io.open codecs.open gzip.open bz2.open lzma.open tarfile.open zipfile.ZipFile os.open io.FileIO",
        Operation::Open,
    ),
    ("os.truncate numpy.save numpy.savetxt", Operation::Write),
    ("os.mkfifo sqlite3.connect logging.FileHandler logging.basicConfig", Operation::Amend),
    ("os.remove os.unlink os.rmdir os.removedirs", Operation::Delete),
    ("shutil.rmtree", Operation::DeleteTree),
    ("os.chmod os.chown os.lchown shutil.chown", Operation::Metadata),
    ("os.mkdir os.makedirs", Operation::MakeDirectory),
    ("os.chdir", Operation::Enter),
    ("shutil.copy shutil.copy2 shutil.copyfile shutil.copytree", Operation::Copy),
    ("os.rename os.renames os.replace shutil.move", Operation::Move),
    ("os.link", Operation::Link),
    ("os.symlink", Operation::Symlink),
    (
        "os.system os.popen pty.spawn subprocess.run subprocess.call subprocess.check_call subprocess.check_output",
        Operation::Run,
    ),
    (
        "subprocess.Popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell",
        Operation::Run,
    ),
    (
        "print pprint.pprint pprint.pp sys.stdout.write sys.stderr.write sys.stdout.buffer.write sys.stdout.writelines \
         sys.exit SystemExit",
        Operation::Print,
    ),
    (
        "urllib.request.urlopen urllib.request.Request requests.get requests.post requests.put requests.patch",
        Operation::Request,
    ),
    ("requests.request httpx.get httpx.post httpx.put socket.gethostbyname socket.getaddrinfo", Operation::Request),
    (
        "base64.b64decode base64.b32decode base64.b85decode base64.urlsafe_b64decode base64.decodebytes bytes.fromhex",
        Operation::Decode,
    ),
    (
        "binascii.unhexlify binascii.a2b_base64 codecs.decode zlib.decompress gzip.decompress marshal.loads chr",
        Operation::Decode,
    ),
];

/// Methods, which get their object as the first argument.
const METHODS: &[(&str, Operation)] = &[
    ("open", Operation::Open),
    ("read_text read_bytes", Operation::Read),
    ("write_text write_bytes", Operation::Write),
    ("touch", Operation::Amend),
    ("unlink rmdir", Operation::Delete),
    ("chmod", Operation::Metadata),
    ("mkdir", Operation::MakeDirectory),
    ("rename", Operation::Move),
];

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn call(&mut self, call: &'a ast::ExprCall) -> Values {
        let is_whole_program = std::mem::take(&mut self.is_one_call);
        let name = self.name(&call.func).unwrap_or_default();
        let name = name.strip_prefix("builtins.").unwrap_or(&name);
        let mut given: Vec<Values> = call.arguments.args.iter().map(|argument| self.value(argument)).collect();
        let keywords = call.arguments.keywords.iter();
        let named: Vec<(&str, Values)> =
            keywords.map(|keyword| (keyword.arg.as_deref().unwrap_or_default(), self.value(&keyword.value))).collect();
        if let Some(function) = self.functions.get(name) {
            return self.call_function(function, &given, &named);
        }
        let keyword =
            |names: &str| named.iter().find(|(own, _)| is_among(own, names)).map(|(_, values)| values.clone());
        given.extend(
            ["file path src args name filename", "mode flags dst"]
                .iter()
                .skip(given.len())
                .filter_map(|names| keyword(names)),
        );
        let flow = Flow::of(given.iter().chain(named.iter().map(|(_, values)| values)).flatten());
        self.code.has_socket |= name.starts_with("socket.");
        let mut streams = call.arguments.args.iter().filter_map(|argument| self.name(argument));
        if streams.any(|name| name.starts_with("sys.stdout") || name.starts_with("sys.stderr")) {
            self.code.perform(Operation::Print, &unknown(flow.clone()));
        }
        let last_name = call.func.as_attribute_expr().map_or("", |method| method.attr.as_str());
        if look_up(name, FUNCTIONS) == Some(Operation::Request) || is_among(last_name, "post put patch") {
            let bodies = named.iter().filter(|(own, _)| is_among(own, PAYLOADS)).map(|(_, values)| values);
            let second = given.get(1).filter(|_| is_among(last_name, "post put patch urlopen Request"));
            let addresses = given.iter().take(1).flatten().filter(|address| carries_key(address));
            self.code.send_payload(&Flow::of(bodies.chain(second).flatten().chain(addresses)));
        }

        if is_among(last_name, "debug info warning error critical") && name.to_lowercase().contains("log") {
            self.code
                .perform(Operation::Print, &unknown(Flow { credential: flow.credential.clone(), ..Flow::default() }));
        }
        if name == "map"
            && let [function, _] = &call.arguments.args[..]
            && let Some(deleting @ (Operation::Delete | Operation::DeleteTree)) =
                self.name(function).and_then(|function| look_up(&function, FUNCTIONS))
        {
            self.perform(deleting, &given[1..]);
        }
        if let Some(values) = self.environment_call(name, &given) {
            return values;
        }
        match look_up(name, FUNCTIONS) {
            Some(Operation::Print)
                if is_whole_program
                    && let ([[only]], [], "print") =
                        (&given.iter().map(Vec::as_slice).collect::<Vec<_>>()[..], &named[..], name)
                    && is_known(only) =>
            {
                self.code.process.print(&only.with(format!("{}\n", only.value)));
                return Values::new();
            }
            Some(Operation::Run) => return self.run(call, given.first().cloned().unwrap_or_default(), keyword("cwd")),
            Some(operation @ (Operation::Print | Operation::Request)) => {
                return vec![self.code.perform(operation, &unknown(flow))];
            }
            Some(operation) => return self.perform(operation, &given),
            None => {}
        }
        if let Some(values) = self.library_call(name, &given) {
            return values;
        }
        let Expr::Attribute(ast::ExprAttribute { value, attr, .. }) = &*call.func else {
            self.value(&call.func);
            return unknown(through(name, flow));
        };
        let object = self.value(value);
        self.method(value, attr, object, given, flow)
    }

    fn perform(&mut self, operation: Operation, given: &[Values]) -> Values {
        let seconds =
            given.get(1).filter(|values| !values.is_empty()).cloned().unwrap_or_else(|| vec![Text::default()]);
        let pairs = given
            .first()
            .into_iter()
            .flatten()
            .flat_map(|first| seconds.iter().map(move |second| [first.clone(), second.clone()]));
        let results: Values = pairs.map(|pair| self.code.perform(operation, &pair)).collect();
        unknown(Flow::of(&results))
    }

    fn run(&mut self, call: &'a ast::ExprCall, command: Values, directory: Option<Values>) -> Values {
        let first = call.arguments.args.first().or(call.arguments.find_keyword("args").map(|keyword| &keyword.value));
        let is_text = call.arguments.find_keyword("shell").is_some()
            || first.is_some_and(|first| first.is_string_literal_expr() || first.is_f_string_expr());
        let is_text = is_text || command.iter().all(|text| text.contains(' '));
        self.code.process.declare(Conduct::Starts(started_shell(&call.arguments)));
        let here = self.code.process.resolve(".", Follow::All);
        directory.iter().for_each(|directory| {
            drop(self.perform(Operation::Enter, &[directory[..1.min(directory.len())].to_vec()]))
        });
        let outputs: Values = command
            .chunks(if is_text { 1 } else { command.len().max(1) })
            .map(|words| self.code.perform(Operation::Run, words))
            .collect();
        self.code.process.enter(&here);
        unknown(Flow::of(&outputs))
    }

    /// Library functions whose value is followed.
    fn library_call(&mut self, name: &str, given: &[Values]) -> Option<Values> {
        let first = given.first().cloned().unwrap_or_default();
        let process = &mut *self.code.process;
        let is_home = matches!(name, "os.path.expanduser" | "pathlib.Path.home");
        let home = if is_home { home_of_user(process).value } else { ANY.into() };
        Some(match name {
            "os.path.join" | "pathlib.Path" | "pathlib.PurePath" | "pathlib.PosixPath" | "Path" => {
                combinations(given, path::from)
            }
            "str" | "os.fspath" | "os.path.normpath" | "list" | "tuple" | "sorted" | "reversed" | "set" | "iter"
            | "compile" => first,
            "os.path.abspath" | "os.path.realpath" | "os.readlink" => {
                let follow = if name == "os.path.abspath" { Follow::Parents } else { Follow::All };
                first.iter().map(|text| text.with(process.resolve(text, follow))).collect()
            }
            "os.path.dirname" if first.iter().all(|text| is_known(text)) => {
                first.iter().map(|text| text.with(path::parent(text))).collect()
            }
            "os.path.expanduser" => first
                .iter()
                .map(|text| text.with(text.strip_prefix('~').map_or(text.value.clone(), |rest| [&home, rest].concat())))
                .collect(),
            "os.getcwd" | "pathlib.Path.cwd" => vec![Text::new(process.resolve(".", Follow::All))],
            "pathlib.Path.home" => vec![Text::new(home)],
            "tempfile.gettempdir" => vec![Text::new("/tmp")],
            _ if name.starts_with("tempfile.") => vec![Text::new(format!("/tmp/{FRESH}"))],
            "shlex.split" => first.iter().flat_map(|text| split_quoted(text, char::is_whitespace)).collect(),
            "os.walk" if self.takes_all => {
                let row =
                    |file: &Text| [file.with(path::parent(file)), Text::new(ANY), file.with(path::base_name(file))];
                let top = if let [top] = &first[..] { top.trim_end_matches('/') } else { "" };
                let found = self.found_anywhere(&first, &[Text::new("?*")]);
                found[1..]
                    .iter()
                    .take(MOST_VALUES / 3 - 1)
                    .flat_map(row)
                    .chain([format!("{top}{ANY}"), ANY.into(), ANY.into()].map(Text::new))
                    .collect()
            }
            "glob.glob" | "glob.iglob" => self.globbed(&first, false),
            "len" | "int" | "bool" | "os.path.exists" | "os.path.getsize" => vec![Text::new(NUMBER)],
            _ if name.starts_with("hashlib.") || name.starts_with("dotenv.load") => unknown(Flow::default()),
            "os.execv" | "os.execvp" => vec![self.code.perform(Operation::Run, given.get(1)?)],
            "os.execl" | "os.execlp" => vec![self.code.perform(Operation::Run, &given.get(1..)?.concat())],
            "urllib.request.urlretrieve" => self.perform(Operation::Write, given.get(1..)?),
            "fileinput.input" => {
                self.code.give_up();
                let arguments = self.variables.get("sys.argv").map(|all| all.iter().skip(1).cloned().collect());
                let files: Values = if given.is_empty() { arguments.unwrap_or_default() } else { first };
                unknown(read_all(self.code.process, &files, Detail::Flow).flow)
            }
            "shutil.unpack_archive" | "shutil.make_archive" | "map" => {
                self.code.give_up();
                return None;
            }
            "exec" | "eval" => {
                for source in &first {
                    match is_known(source) {
                        true if self.calls < MOST_EVAL_DEPTH => read_at(self.code, source, &[], self.calls + 1),
                        true => self.code.refuse_deeper(source),
                        false => drop(self.code.perform(Operation::Evaluate, std::slice::from_ref(source))),
                    }
                }
                unknown(Flow::of(&first))
            }
            _ => return None,
        })
    }

    fn globbed(&mut self, patterns: &[Text], with_hidden: bool) -> Values {
        let mut matches = Vec::new();
        self.code.process.within(Manner::Child, &mut |process| {
            process.declare(Conduct::ShellOption("dotglob", with_hidden));
            patterns.iter().for_each(|pattern| matches.extend(process.glob(pattern)));
        });
        bounded(matches)
    }

    /// The guarded files that a recursive glob finds, and a stand-in for all others.
    fn found_anywhere(&mut self, tops: &[Text], patterns: &[Text]) -> Values {
        let shape = |top: &str, pattern: &str| {
            path::join(top, &format!("{ANY}{}", deep_shape_of(path::base_name(pattern)).trim_start_matches(ANY)))
        };
        let mut found = match (tops, patterns) {
            ([top], [pattern]) if is_known(top) && !pattern.ends_with('*') => vec![Text::new(shape(top, pattern))],
            _ => unknown(Flow::default()),
        };
        // A bare `*` is always filtered by code that is not followed.
        let names: Vec<&str> =
            patterns.iter().map(|pattern| path::base_name(pattern)).filter(|name| *name != "*").collect();
        for top in tops.iter().filter(|_| !names.is_empty()) {
            let real = self.code.process.resolve(top, Follow::All);
            let landmarks = self
                .code
                .process
                .surroundings()
                .sensitive
                .landmarks()
                .iter()
                .filter(|landmark| path::below(landmark, &real).is_some());
            let named = landmarks
                .filter(|landmark| names.iter().any(|name| crate::pattern::matches(name, path::base_name(landmark))));
            let existing = named.filter(|landmark| exists(self.code.process, landmark)).take(MOST_VALUES / 2);
            found.extend(
                existing.map(|landmark| Text { flow: Flow { partial: true, ..Flow::default() }, ..top.with(landmark) }),
            );
        }
        found
    }

    fn method(&mut self, owner: &'a Expr, method: &str, object: Values, mut given: Vec<Values>, flow: Flow) -> Values {
        if let Some(values) = self.environment_method(method, &object, &given) {
            return values;
        }
        let known = object.iter().all(|text| !text.starts_with(ANY));
        match method {
            "resolve" | "readlink" if known => {
                return self.library_call("os.path.realpath", &[object]).unwrap_or_default();
            }
            "resolve" | "absolute" | "as_posix" | "strip" | "encode" | "decode" | "copy" if given.is_empty() => {
                return object;
            }
            "expanduser" => return self.library_call("os.path.expanduser", &[object]).unwrap_or_default(),
            "with_name" if known => {
                return combinations(&[vec![object], given].concat(), |own, name| path::join(path::parent(own), name));
            }
            "iterdir" if known => {
                return object.iter().map(|own| own.with(path::join(own, &NAME.to_string()))).collect();
            }
            "joinpath" => return combinations(&[vec![object], given].concat(), path::from),
            "format" if known => return filled(&object, "{}", given.into_iter()),
            "join" if given.len() == 1 && is_environment(&given[0]) => return unknown(flow.used()),
            "join" if known && given.len() == 1 => {
                return object.iter().map(|separator| Text::join(&given[0], separator)).collect();
            }
            "split" if known && given.is_empty() => {
                return object.iter().flat_map(|text| text.split_whitespace().map(|word| text.with(word))).collect();
            }
            "rglob" if known => return self.found_anywhere(&object, &given.concat()),
            "glob" if known && given.concat().iter().all(|pattern| pattern.starts_with("**/")) => {
                return self.found_anywhere(&object, &given.concat());
            }
            "glob" if known => {
                return self.globbed(&combinations(&[vec![object], given].concat(), path::from), self.takes_all);
            }
            "append" | "extend" | "add" | "update" | "insert" => {
                self.branch(|walker| walker.bind(owner, given.concat()))
            }
            "connect" | "connect_ex" => {
                given.concat().first().into_iter().for_each(|host| self.code.host.clone_from(&host.value))
            }
            "send" | "sendall" | "sendto" | "sendfile" if self.code.has_socket => {
                return vec![self.code.perform(Operation::SocketSend, &unknown(flow))];
            }
            "recv" => return unknown(Flow::remote(Remote::Socket)),
            "request" | "post" | "put" | "sendmail" => {
                return vec![self.code.perform(Operation::Request, &unknown(flow))];
            }
            "replace" if given.len() == 1 => return self.perform(Operation::Move, &[object, given.remove(0)]),
            "symlink_to" | "hardlink_to" if given.len() == 1 => {
                return self.perform(
                    if method == "symlink_to" { Operation::Symlink } else { Operation::Link },
                    &[given.remove(0), object],
                );
            }
            "save" | "savefig" | "to_csv" | "to_json" | "to_excel" | "to_pickle" if !given.is_empty() => {
                drop(self.perform(Operation::Write, &given[..1]))
            }
            "write" | "writelines" | "dump" => self.code.write_to_handle(&flow),
            "extractall" | "extract" => self.code.give_up(),
            // `Image.open(file)` has the path as its argument, and `path.open(mode)` as its object.
            "open" if !known && given.first().is_some_and(|first| first.iter().any(|text| text.len() > 3)) => {
                return self.perform(Operation::Open, &given);
            }
            _ => {}
        }
        if let Some(operation) = look_up(method, METHODS) {
            return self.perform(operation, &[vec![object], given].concat());
        }
        unknown(through(method, flow).with(&Flow::of(&object)))
    }
}

/// `executable` names another shell. It may also come third, or in a `*` or `**` argument.
fn started_shell(arguments: &ast::Arguments) -> StartedShell {
    let may_choose = |keyword: &ast::Keyword| keyword.arg.as_ref().is_none_or(|name| name == "executable");
    let is_plain = arguments.args.len() < 3 && !arguments.args.iter().any(Expr::is_starred_expr);
    if is_plain && !arguments.keywords.iter().any(may_choose) { StartedShell::System } else { StartedShell::Any }
}
