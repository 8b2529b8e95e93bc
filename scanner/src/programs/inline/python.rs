//! Python: follows constants through variables, `os.path` and `pathlib` to file, process and network calls.
//!
//! Every statement is taken to run. An expression's value is the list of texts that it may be, or hold.

use std::collections::HashMap;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::calls::{Code, Operation};
use crate::evaluate::Follow;
use crate::limits::with_stack;
use crate::path;
use crate::programs::options::is_among;
use crate::text::{ANY, FRESH, Flow, Text, is_known};

const MOST_VALUES: usize = 32;
const MOST_CALL_DEPTH: usize = 3;
/// The parser and the tree's destructor recurse, so they get this much stack for each byte of source.
const STACK_PER_BYTE: usize = 256;

/// Functions by their full name.
const FUNCTIONS: &[(&str, Operation)] = &[
    (
        "open io.open codecs.open gzip.open bz2.open lzma.open tarfile.open zipfile.ZipFile os.open io.FileIO",
        Operation::Open,
    ),
    ("os.truncate os.mkfifo sqlite3.connect logging.FileHandler numpy.save numpy.savetxt", Operation::Write),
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
        "print pprint.pprint sys.stdout.write sys.stderr.write sys.stdout.buffer.write sys.stdout.writelines sys.exit",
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
    ("write_text write_bytes touch", Operation::Write),
    ("unlink rmdir", Operation::Delete),
    ("chmod", Operation::Metadata),
    ("mkdir", Operation::MakeDirectory),
    ("rename", Operation::Move),
];

type Values = Vec<Text>;

struct Walker<'a, 'c, 's> {
    code: &'a mut Code<'c, 's>,
    variables: HashMap<String, Values>,
    /// What each imported name stands for.
    imports: HashMap<String, String>,
    functions: HashMap<&'a str, &'a ast::StmtFunctionDef>,
    /// What the expressions visited, or the `return` statements, have given.
    gathered: Flow,
    returned: Values,
    branches: usize,
    calls: usize,
}

pub fn read(code: &mut Code<'_, '_>, source: &Text, arguments: &[Text]) {
    read_at(code, source, arguments, 0);
}

fn read_at(code: &mut Code<'_, '_>, source: &Text, arguments: &[Text], calls: usize) {
    // Only a single line can nest without spending two bytes a level, so the longest line bounds the depth.
    let longest =
        source.lines().map(str::len).max().unwrap_or(0).max(source.matches(['(', '[', '{', '+', '.']).count());
    with_stack((256 << 10) + longest.min(1 << 20) * STACK_PER_BYTE, || {
        let options = ruff_python_parser::ParseOptions::from(ruff_python_parser::Mode::Module);
        let parsed = ruff_python_parser::parse_unchecked(source, options);
        // Text with holes or for another version of Python may still run.
        if !parsed.errors().is_empty() {
            code.give_up();
        }
        let ast::Mod::Module(module) = parsed.syntax() else { return };
        let mut variables = HashMap::from([("sys.argv".to_owned(), arguments.to_vec())]);
        variables.extend(arguments.first().map(|script| ("__file__".to_owned(), vec![script.clone()])));
        let (imports, functions) = (HashMap::new(), HashMap::new());
        Walker {
            code,
            variables,
            imports,
            functions,
            gathered: Flow::default(),
            returned: Vec::new(),
            branches: 0,
            calls,
        }
        .visit_body(&module.body);
    });
}

fn unknown(flow: Flow) -> Values {
    vec![Text::unknown(flow)]
}

/// Every way to take one value from each list, joined by `combine`.
fn combinations(lists: &[Values], combine: impl Fn(&str, &str) -> String) -> Values {
    let Some((first, rest)) = lists.split_first() else { return vec![Text::new(".")] };
    rest.iter().fold(first.clone(), |so_far, list| {
        let pairs = so_far.iter().flat_map(|left| list.iter().map(move |right| (left, right)));
        let joined = pairs.map(|(left, right)| Text {
            value: combine(left, right),
            flow: Flow::of([left, right]),
            span: left.span,
        });
        bounded(joined.collect())
    })
}

fn bounded(values: Values) -> Values {
    if values.len() > MOST_VALUES || values.iter().any(|text| text.len() > 1 << 16) {
        unknown(Flow::of(&values))
    } else {
        values
    }
}

fn join_path(left: &str, right: &str) -> String {
    if right.starts_with('/') { right.into() } else { path::join(left, right) }
}

impl<'a> Visitor<'a> for Walker<'a, '_, '_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if !self.code.shell.spend(1) {
            return;
        }
        match statement {
            Stmt::Assign(ast::StmtAssign { targets, value, .. }) => {
                let values = self.value(value);
                targets.iter().for_each(|target| self.bind(target, values.clone()));
                if let ([Expr::Name(target)], Some(name)) =
                    (&targets[..], self.name(value).filter(|name| name.contains('.')))
                {
                    self.imports.insert(target.id.to_string(), name);
                }
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                let values = self.value(value);
                self.bind(target, values);
            }
            Stmt::AugAssign(ast::StmtAugAssign { target, op, value, .. }) => {
                let values = self.operation(target, *op, value);
                self.bind(target, values);
            }
            Stmt::For(ast::StmtFor { target, iter, body, orelse, .. }) => {
                let values = self.value(iter);
                self.bind(target, values);
                self.branch(|walker| [body, orelse].into_iter().for_each(|block| walker.visit_body(block)));
            }
            Stmt::With(ast::StmtWith { items, body, .. }) => {
                for item in items {
                    let values = self.value(&item.context_expr);
                    item.optional_vars.iter().for_each(|target| self.bind(target, values.clone()));
                }
                self.visit_body(body);
            }
            Stmt::Import(ast::StmtImport { names, .. }) => {
                self.imports.extend(
                    names.iter().filter_map(|alias| Some((alias.asname.as_ref()?.to_string(), alias.name.to_string()))),
                );
            }
            Stmt::ImportFrom(ast::StmtImportFrom { module: Some(module), names, .. }) => {
                for alias in names {
                    self.imports.insert(
                        alias.asname.as_ref().unwrap_or(&alias.name).to_string(),
                        format!("{module}.{}", alias.name),
                    );
                }
            }
            Stmt::FunctionDef(function) => {
                self.functions.insert(function.name.as_str(), function);
                // It may be called in ways that are not followed, so it is also read once as it stands.
                self.call_function(function, &[], &[]);
            }
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                let values = self.value(value);
                self.returned.extend(values);
            }
            _ => self.branch(|walker| visitor::walk_stmt(walker, statement)),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let flow = Flow::of(&self.value(expression));
        self.gathered.add(&flow);
    }
}

impl<'a> Walker<'a, '_, '_> {
    fn branch(&mut self, work: impl FnOnce(&mut Self)) {
        self.branches += 1;
        work(self);
        self.branches -= 1;
    }

    fn bind(&mut self, target: &'a Expr, mut values: Values) {
        match target {
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                for (index, element) in elts.iter().enumerate() {
                    // Rows of a table take turns among the names.
                    let own = values.iter().skip(index).step_by(elts.len()).cloned().collect();
                    self.bind(
                        element,
                        if values.len().is_multiple_of(elts.len()) { own } else { unknown(Flow::of(&values)) },
                    );
                }
            }
            Expr::Subscript(ast::ExprSubscript { value, .. }) => self.branch(|walker| walker.bind(value, values)),
            _ => {
                let Some(name) = dotted(target) else { return };
                let earlier = self.variables.remove(&name).filter(|_| self.branches > 0).unwrap_or_default();
                values.retain(|value| !earlier.contains(value));
                self.variables.insert(name, bounded([earlier, values].concat()));
            }
        }
    }

    /// The full name of a function or module.
    fn name(&self, expression: &Expr) -> Option<String> {
        match expression {
            Expr::Name(name) => {
                let starred = || {
                    self.imports
                        .get("*")
                        .map(|module| module.replace('*', &name.id))
                        .filter(|full| operation_of(FUNCTIONS, full).is_some() && name.id != "open")
                };
                Some(
                    self.imports.get(name.id.as_str()).cloned().or_else(starred).unwrap_or_else(|| name.id.to_string()),
                )
            }
            Expr::Attribute(ast::ExprAttribute { value, attr, .. }) => Some(format!("{}.{attr}", self.name(value)?)),
            Expr::Call(call) => match (self.name(&call.func)?.as_str(), &call.arguments.args[..]) {
                ("__import__" | "importlib.import_module", [Expr::StringLiteral(module)]) => {
                    Some(module.value.to_string())
                }
                ("getattr", [owner, Expr::StringLiteral(name)]) => {
                    Some(format!("{}.{}", self.name(owner)?, name.value))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn value(&mut self, expression: &'a Expr) -> Values {
        with_stack(64 << 10, || self.value_of(expression))
    }

    fn value_of(&mut self, expression: &'a Expr) -> Values {
        match expression {
            _ if !self.code.shell.spend(usize::from(expression.is_call_expr())) => unknown(Flow::default()),
            Expr::StringLiteral(literal) => vec![self.code.literal(literal.value.to_str())],
            Expr::BytesLiteral(literal) => {
                vec![self.code.literal(&String::from_utf8_lossy(&literal.value.bytes().collect::<Vec<_>>()))]
            }
            Expr::NumberLiteral(_) => vec![Text::new(crate::text::NUMBER)],
            Expr::FString(string) => {
                let mut pieces = vec![vec![Text::default()]];
                for part in &string.value {
                    match part {
                        ast::FStringPart::Literal(literal) => pieces.push(vec![self.code.literal(literal)]),
                        ast::FStringPart::FString(string) => {
                            pieces.extend(string.elements.iter().map(|element| match element {
                                ast::InterpolatedStringElement::Literal(literal) => {
                                    vec![self.code.literal(&literal.value)]
                                }
                                ast::InterpolatedStringElement::Interpolation(inner) => self.value(&inner.expression),
                            }))
                        }
                    }
                }
                combinations(&pieces, |left, right| [left, right].concat())
            }
            Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => {
                bounded(elts.iter().flat_map(|element| self.value(element)).collect())
            }
            Expr::Starred(ast::ExprStarred { value, .. }) | Expr::Await(ast::ExprAwait { value, .. }) => {
                self.value(value)
            }
            Expr::Named(ast::ExprNamed { target, value, .. }) => {
                let values = self.value(value);
                self.bind(target, values.clone());
                values
            }
            Expr::If(ast::ExprIf { test, body, orelse, .. }) => {
                self.value(test);
                bounded([self.value(body), self.value(orelse)].concat())
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                for generator in generators {
                    let values = self.value(&generator.iter);
                    self.bind(
                        &generator.target,
                        if generator.ifs.is_empty() { values } else { unknown(Flow::of(&values)) },
                    );
                    generator.ifs.iter().for_each(|test| drop(self.value(test)));
                }
                self.value(elt)
            }
            Expr::BinOp(ast::ExprBinOp { left, op, right, .. }) => self.operation(left, *op, right),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Call(call) => self.call(call),
            Expr::Name(_) | Expr::Attribute(_) => self.named(expression),
            _ => {
                let outer = std::mem::take(&mut self.gathered);
                visitor::walk_expr(self, expression);
                unknown(std::mem::replace(&mut self.gathered, outer))
            }
        }
    }

    fn named(&mut self, expression: &'a Expr) -> Values {
        let (own, full) = (dotted(expression).unwrap_or_default(), self.name(expression).unwrap_or_default());
        if let Some(values) = self.variables.get(&own).or_else(|| self.variables.get(&full)) {
            return values.clone();
        }
        match (expression, full.as_str()) {
            (_, "sys.stdin") => unknown(self.code.shell.input(false).flow),
            (_, "sys.executable") => vec![Text::new("python")],
            (_, "os.sep") => vec![Text::new("/")],
            (_, "os.O_RDONLY") => vec![Text::new("r")],
            (Expr::Attribute(ast::ExprAttribute { value, attr, .. }), _) => {
                let owner = self.value(value);
                match attr.as_str() {
                    "parent" => owner
                        .iter()
                        .map(|text| text.with(if is_known(text) { path::parent(text).into() } else { ANY.to_string() }))
                        .collect(),
                    "name" if owner.iter().all(|text| text.contains(FRESH)) => owner,
                    _ => unknown(Flow::of(&owner)),
                }
            }
            _ => unknown(Flow::default()),
        }
    }

    fn subscript(&mut self, ast::ExprSubscript { value, slice, .. }: &'a ast::ExprSubscript) -> Values {
        let (container, key) = (self.value(value), self.value(slice));
        let position = slice.as_number_literal_expr().and_then(|number| number.value.as_int()?.as_usize());
        match self.name(value).as_deref() {
            Some("os.environ") => self.environment(&key),
            Some("sys.argv") if slice.is_slice_expr() => container.into_iter().skip(1).collect(),
            _ if container.len() > 1 && position.is_some() => {
                position.and_then(|at| container.get(at)).cloned().map_or(container.clone(), |text| vec![text])
            }
            _ => unknown(Flow::of(&container)),
        }
    }

    fn environment(&mut self, names: &[Text]) -> Values {
        vec![names.first().and_then(|name| self.code.shell.variable(name)).unwrap_or_else(|| Text::new(ANY))]
    }

    fn operation(&mut self, left: &'a Expr, operator: ast::Operator, right: &'a Expr) -> Values {
        let sides = [self.value(left), self.value(right)];
        match operator {
            ast::Operator::Add if left.is_list_expr() || right.is_list_expr() => bounded(sides.concat()),
            ast::Operator::Add => combinations(&sides, |left, right| [left, right].concat()),
            ast::Operator::Div => combinations(&sides, join_path),
            ast::Operator::Mod if right.is_tuple_expr() => {
                filled(&sides[0], "%s", sides[1].iter().map(|text| vec![text.clone()]))
            }
            ast::Operator::Mod => filled(&sides[0], "%s", [sides[1].clone()].into_iter()),
            _ => unknown(Flow::of(sides.iter().flatten())),
        }
    }

    fn call_function(
        &mut self,
        function: &'a ast::StmtFunctionDef,
        given: &[Values],
        named: &[(&str, Values)],
    ) -> Values {
        if self.calls >= MOST_CALL_DEPTH || !self.code.shell.spend(self.variables.len() / 8) {
            self.code.give_up();
            return unknown(Flow::of(given.iter().flatten()));
        }
        let outer = (self.variables.clone(), std::mem::take(&mut self.returned), std::mem::take(&mut self.branches));
        for (index, parameter) in function.parameters.iter_non_variadic_params().enumerate() {
            let name = parameter.parameter.name.as_str();
            let passed =
                given.get(index).or(named.iter().find(|(own, _)| *own == name).map(|(_, values)| values)).cloned();
            let values = passed.or_else(|| parameter.default.as_ref().map(|default| self.value(default)));
            self.variables.insert(name.into(), values.unwrap_or_else(|| unknown(Flow::default())));
        }
        self.calls += 1;
        self.visit_body(&function.body);
        self.calls -= 1;
        let returned = std::mem::take(&mut self.returned);
        (self.variables, self.returned, self.branches) = outer;
        if returned.is_empty() { unknown(Flow::default()) } else { bounded(returned) }
    }

    fn call(&mut self, call: &'a ast::ExprCall) -> Values {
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
        match operation_of(FUNCTIONS, name) {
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
            return unknown(flow);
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
        let here = self.code.shell.directory();
        directory.iter().for_each(|directory| {
            drop(self.perform(Operation::Enter, &[directory[..1.min(directory.len())].to_vec()]))
        });
        let outputs: Values = command
            .chunks(if is_text { 1 } else { command.len().max(1) })
            .map(|words| self.code.perform(Operation::Run, words))
            .collect();
        self.code.shell.enter(&here);
        unknown(Flow::of(&outputs))
    }

    /// Library functions whose value is followed.
    fn library_call(&mut self, name: &str, given: &[Values]) -> Option<Values> {
        let first = given.first().cloned().unwrap_or_default();
        let shell = &mut *self.code.shell;
        let home = shell.variable("HOME").map_or(ANY.into(), |home| home.value);
        Some(match name {
            "os.path.join" | "pathlib.Path" | "pathlib.PurePath" | "pathlib.PosixPath" | "Path" => {
                combinations(given, join_path)
            }
            "str" | "os.fspath" | "os.path.normpath" | "list" | "tuple" | "sorted" | "reversed" | "set" | "iter"
            | "compile" => first,
            "os.path.abspath" | "os.path.realpath" => {
                first.iter().map(|text| text.with(shell.resolve(text, Follow::Parents))).collect()
            }
            "os.path.dirname" if first.iter().all(|text| is_known(text)) => {
                first.iter().map(|text| text.with(path::parent(text))).collect()
            }
            "os.path.expanduser" => first
                .iter()
                .map(|text| text.with(text.strip_prefix('~').map_or(text.value.clone(), |rest| [&home, rest].concat())))
                .collect(),
            "os.getcwd" | "pathlib.Path.cwd" => vec![shell.directory()],
            "pathlib.Path.home" => vec![Text::new(home)],
            "os.getenv" | "os.environ.get" => self.environment(&first),
            "tempfile.gettempdir" => vec![Text::new("/tmp")],
            _ if name.starts_with("tempfile.") => vec![Text::new(format!("/tmp/{FRESH}"))],
            "shlex.split" => first
                .iter()
                .flat_map(|text| crate::programs::models::feeders::split_quoted(text, char::is_whitespace))
                .collect(),
            "glob.glob" | "glob.iglob" => self.globbed(&first),
            "len" | "int" | "bool" | "os.path.exists" | "os.path.getsize" => vec![Text::new(crate::text::NUMBER)],
            _ if name.starts_with("hashlib.") || name.starts_with("dotenv.load") => unknown(Flow::default()),
            "os.execv" | "os.execvp" => vec![self.code.perform(Operation::Run, given.get(1)?)],
            "os.execl" | "os.execlp" => vec![self.code.perform(Operation::Run, &given.get(1..)?.concat())],
            "urllib.request.urlretrieve" => self.perform(Operation::Write, given.get(1..)?),
            "fileinput.input" | "shutil.unpack_archive" | "shutil.make_archive" | "map" => {
                self.code.give_up();
                return None;
            }
            "exec" | "eval" => {
                for source in &first {
                    match is_known(source) && self.calls < MOST_CALL_DEPTH {
                        true => read_at(self.code, source, &[], self.calls + 1),
                        false => drop(self.code.perform(Operation::Evaluate, std::slice::from_ref(source))),
                    }
                }
                unknown(Flow::of(&first))
            }
            _ => return None,
        })
    }

    fn globbed(&mut self, patterns: &[Text]) -> Values {
        let mut matches = Vec::new();
        patterns.iter().for_each(|pattern| self.code.shell.glob(pattern, pattern.clone(), &mut matches));
        bounded(matches)
    }

    /// The guarded files that a recursive glob finds, and a stand-in for all others.
    fn found_anywhere(&mut self, tops: &[Text], patterns: &[Text]) -> Values {
        let mut found = unknown(Flow::default());
        // A bare `*` is always filtered by code that is not followed.
        let names: Vec<&str> =
            patterns.iter().map(|pattern| path::base_name(pattern)).filter(|name| *name != "*").collect();
        for top in tops.iter().filter(|_| !names.is_empty()) {
            let real = self.code.shell.resolve(top, Follow::All);
            let landmarks = self
                .code
                .shell
                .around
                .sensitive
                .landmarks()
                .iter()
                .filter(|landmark| path::below(landmark, &real).is_some());
            let named = landmarks
                .filter(|landmark| names.iter().any(|name| crate::pattern::matches(name, path::base_name(landmark))));
            let existing = named.filter(|landmark| self.code.shell.exists(landmark)).take(MOST_VALUES / 2);
            found.extend(
                existing.map(|landmark| Text { flow: Flow { partial: true, ..Flow::default() }, ..top.with(landmark) }),
            );
        }
        found
    }

    fn method(
        &mut self,
        owner: &'a Expr,
        method: &str,
        object: Values,
        mut given: Vec<Values>,
        mut flow: Flow,
    ) -> Values {
        let known = object.iter().all(|text| !text.starts_with(ANY));
        match method {
            "resolve" | "absolute" | "as_posix" | "strip" | "encode" | "decode" | "copy" if given.is_empty() => {
                return object;
            }
            "expanduser" => return self.library_call("os.path.expanduser", &[object]).unwrap_or_default(),
            "joinpath" => return combinations(&[vec![object], given].concat(), join_path),
            "format" if known => return filled(&object, "{}", given.into_iter()),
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
            "glob" if known => return self.globbed(&combinations(&[vec![object], given].concat(), join_path)),
            "append" | "extend" | "add" | "update" | "insert" => {
                self.branch(|walker| walker.bind(owner, given.concat()))
            }
            "connect" | "connect_ex" => {
                given.concat().first().into_iter().for_each(|host| self.code.host.clone_from(&host.value))
            }
            "send" | "sendall" | "sendto" | "sendfile" if self.code.has_socket => {
                return vec![self.code.perform(Operation::SocketSend, &unknown(flow))];
            }
            "recv" => return unknown(Flow::remote(crate::text::Remote::Socket)),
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
            "extractall" | "extract" => self.code.give_up(),
            // `Image.open(file)` has the path as its argument, and `path.open(mode)` as its object.
            "open" if !known && given.first().is_some_and(|first| first.iter().any(|text| text.len() > 3)) => {
                return self.perform(Operation::Open, &given);
            }
            _ => {}
        }
        if let Some(operation) = operation_of(METHODS, method) {
            return self.perform(operation, &[vec![object], given].concat());
        }
        flow.add(&Flow::of(&object));
        unknown(flow)
    }
}

fn operation_of(table: &[(&str, Operation)], name: &str) -> Option<Operation> {
    table.iter().find(|(names, _)| is_among(name, names)).map(|(_, operation)| *operation)
}

/// A variable's name as written, such as `self.path`.
fn dotted(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Name(name) => Some(name.id.to_string()),
        Expr::Attribute(ast::ExprAttribute { value, attr, .. }) => Some(format!("{}.{attr}", dotted(value)?)),
        _ => None,
    }
}

/// Puts each value in place of the next `placeholder`. Any other kind of placeholder makes the result unknown.
fn filled(templates: &[Text], placeholder: &str, values: impl Iterator<Item = Values>) -> Values {
    let lists: Vec<Values> = [templates.to_vec()].into_iter().chain(values).collect();
    let texts = combinations(&lists, |template, value| template.replacen(placeholder, value, 1));
    texts.into_iter().map(|text| if text.contains(&placeholder[..1]) { text.with(ANY) } else { text }).collect()
}
