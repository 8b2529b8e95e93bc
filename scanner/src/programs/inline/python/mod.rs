//! Python: follows constants through variables, `os.path` and `pathlib` to file, process and network calls.
//!
//! Every statement is taken to run. An expression's value is the list of texts that it may be, or hold.

mod depth;
mod environment;
mod expressions;
mod library;

use std::sync::LazyLock;

use foldhash::{HashMap, HashMapExt as _, HashSet};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::calls::Code;
use crate::limits::{Limit, with_stack};
use crate::process::Report;
use crate::text::{Flow, Text, look_up};
use library::FUNCTIONS;

const MOST_VALUES: usize = 32;
const MOST_CALL_DEPTH: usize = 3;
/// Above the depth of calls, so that the innermost function can still use `eval`.
const MOST_EVAL_DEPTH: usize = 8;
/// The parser and the tree's destructor recurse, so they get this much stack for each level.
const STACK_PER_LEVEL: usize = 256;
/// A name with more dots than this is none that is looked for.
const MOST_DOTS: usize = 8;

type Values = Vec<Text>;

struct Walker<'a, 'c, 's> {
    code: &'a mut Code<'c, 's>,
    source: &'a str,
    variables: HashMap<String, Values>,
    /// What each imported name stands for.
    imports: HashMap<String, String>,
    functions: HashMap<&'a str, &'a ast::StmtFunctionDef>,
    /// What the expressions visited, or the `return` statements, have given.
    gathered: Flow,
    returned: Values,
    /// A loop is about to work on every item of the value at hand.
    takes_all: bool,
    /// The program is the call that comes next, so what that prints is all that it prints.
    is_one_call: bool,
    branches: usize,
    calls: usize,
}

pub fn read(code: &mut Code<'_, '_>, source: &Text, arguments: &[Text]) {
    read_at(code, source, arguments, 0);
}

fn read_at(code: &mut Code<'_, '_>, source: &Text, arguments: &[Text], calls: usize) {
    let Some(levels) = depth::bound(source) else { return code.process.report(Report::Limit(Limit::Nesting)) };
    with_stack((256 << 10) + levels * STACK_PER_LEVEL, || {
        let options = ruff_python_parser::ParseOptions::from(ruff_python_parser::Mode::Module);
        let parsed = ruff_python_parser::parse_unchecked(source, options);
        // Text with holes or for another version of Python may still run.
        if !parsed.errors().is_empty() {
            code.give_up();
        }
        let ast::Mod::Module(module) = parsed.syntax() else { return };
        let mut variables = HashMap::from_iter([("sys.argv".to_owned(), arguments.to_vec())]);
        variables.extend(arguments.first().map(|script| ("__file__".to_owned(), vec![script.clone()])));
        let (imports, functions) = (HashMap::new(), HashMap::new());
        Walker {
            code,
            source,
            variables,
            imports,
            functions,
            gathered: Flow::default(),
            returned: Vec::new(),
            takes_all: false,
            is_one_call: calls == 0 && matches!(&module.body[..], [Stmt::Expr(only)] if only.value.is_call_expr()),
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

impl<'a> Visitor<'a> for Walker<'a, '_, '_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if !self.code.process.spend(1) {
            return;
        }
        match statement {
            Stmt::Assign(ast::StmtAssign { targets, value, .. }) => {
                let values = self.value(value);
                targets.iter().for_each(|target| self.bind(target, values.clone()));
                if let ([Expr::Name(target)], Some(name)) =
                    (&targets[..], self.name(value).filter(|name| name.contains('.') || is_module(name)))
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
                self.takes_all = !has_condition(body);
                let only_test = match &body[..] {
                    [Stmt::If(only)] if only.elif_else_clauses.is_empty() => Some(&*only.test),
                    _ => None,
                };
                let values = environment::iterated(self.value(iter));
                let values = self.selected(values, target, only_test);
                self.takes_all = false;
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
            // A mapping of the environment stays one, whatever is set in it.
            Expr::Subscript(ast::ExprSubscript { value, .. })
                if self.name(value).is_some_and(|name| {
                    name == "os.environ"
                        || self.variables.get(&name).is_some_and(|own| environment::is_environment(own))
                }) => {}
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
            _ if has_many_dots(expression) => None,
            Expr::Name(name) => {
                let starred = || {
                    self.imports
                        .get("*")
                        .map(|module| module.replace('*', &name.id))
                        .filter(|full| look_up(full, FUNCTIONS).is_some() && name.id != "open")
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

    fn call_function(
        &mut self,
        function: &'a ast::StmtFunctionDef,
        given: &[Values],
        named: &[(&str, Values)],
    ) -> Values {
        if self.calls >= MOST_CALL_DEPTH || !self.code.process.spend(self.variables.len() / 8) {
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
}

/// Whether a loop's body, or that of a loop in it, may pass over an item.
fn has_condition(body: &[Stmt]) -> bool {
    body.iter().any(|statement| match statement {
        Stmt::For(ast::StmtFor { body, iter, .. }) => !iter.is_name_expr() || has_condition(body),
        _ => !matches!(statement, Stmt::Expr(_) | Stmt::Assign(_)),
    })
}

fn has_many_dots(expression: &Expr) -> bool {
    let owners = std::iter::successors(Some(expression), |expression| match expression {
        Expr::Attribute(ast::ExprAttribute { value: inner, .. }) | Expr::Call(ast::ExprCall { func: inner, .. }) => {
            Some(inner)
        }
        _ => None,
    });
    owners.skip(MOST_DOTS).any(|_| true)
}

/// A variable's name as written, such as `self.path`.
fn dotted(expression: &Expr) -> Option<String> {
    match expression {
        _ if has_many_dots(expression) => None,
        Expr::Name(name) => Some(name.id.to_string()),
        Expr::Attribute(ast::ExprAttribute { value, attr, .. }) => Some(format!("{}.{attr}", dotted(value)?)),
        _ => None,
    }
}

fn is_module(name: &str) -> bool {
    static MODULES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let functions = FUNCTIONS.iter().flat_map(|(names, _)| names.split(' '));
        functions.filter_map(|function| Some(function.split_once('.')?.0)).collect()
    });
    MODULES.contains(name)
}
