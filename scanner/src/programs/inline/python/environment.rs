//! `os.environ`, and what becomes of the credentials in it.

use ruff_python_ast::{self as ast, Expr};

use super::{Values, Walker, unknown};
use crate::process::{Detail, View};
use crate::programs::common::environment::load;
use crate::text::{ANY, Flow, Text, is_among};

/// Functions and methods whose result holds what they are given. Any other only uses a credential.
const TRANSPARENT: &str = "repr ascii format dict bytes bytearray enumerate zip map filter next min max vars dumps \
    dump safe_dump pformat join replace substitute b64encode b32encode urlsafe_b64encode hexlify quote quote_plus \
    urlencode encode OrderedDict deepcopy copy";
/// These take only the names from a mapping.
const TAKE_KEYS: &str = "list tuple sorted reversed set iter";
/// Methods that tell nothing of their object's value.
const TESTS: &str = "keys startswith endswith isdigit isalnum isascii count";
/// The keywords under which a request takes what it sends.
pub const PAYLOADS: &str = "data json body content files";

pub fn is_environment(values: &[Text]) -> bool {
    matches!(values, [only] if only.flow.listing && only.flow.secret.is_none())
}

/// The flow into the result of a call that is not followed.
pub fn through(function: &str, flow: Flow) -> Flow {
    let is_transparent = is_among(function.rsplit('.').next().unwrap_or_default(), TRANSPARENT);
    if is_transparent { Flow { listing: false, ..flow } } else { flow.used() }
}

/// What a loop over these values gets.
pub fn iterated(values: Values) -> Values {
    if is_environment(&values) { vec![Text::opaque(Flow::default())] } else { values }
}

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn environment(&mut self, names: &[Text]) -> Values {
        let values = names.iter().map(|name| self.code.process.variable(name).unwrap_or_else(|| Text::new(ANY)));
        Some(values.collect::<Values>()).filter(|all| !all.is_empty()).unwrap_or_else(|| unknown(Flow::default()))
    }

    /// An item of a container, if that is the environment.
    pub(super) fn environment_item(&mut self, container: &[Text], key: &[Text]) -> Option<Values> {
        is_environment(container).then(|| self.environment(key))
    }

    pub(super) fn environment_call(&mut self, name: &str, given: &[Values]) -> Option<Values> {
        let first = given.first().map_or(&[][..], Vec::as_slice);
        let file = || first.first().filter(|own| !own.contains(ANY)).cloned().unwrap_or_else(|| Text::new(".env"));
        match name {
            "os.getenv" | "os.getenvb" | "os.environ.get" | "os.environ.pop" => {
                let fallback = given.get(1).into_iter().flatten().filter(|own| own.flow.exposes().is_some());
                Some(self.environment(first).into_iter().chain(fallback.cloned()).collect())
            }
            "os.path.expandvars" => {
                let names = first.iter().flat_map(|text| text.split(['$', '{', '}', '/', ' '])).map(Text::new);
                Some(unknown(Flow::of(&self.environment(&names.collect::<Values>()))))
            }
            "dotenv.load_dotenv" => {
                load(self.code.process, &file());
                Some(unknown(Flow::default()))
            }
            "dotenv.dotenv_values" => {
                load(self.code.process, &file());
                let secret = self.code.process.read(&file(), Detail::Flow).flow.secret;
                Some(unknown(Flow { credential: secret, listing: true, ..Flow::default() }))
            }
            "dict" if is_environment(first) => Some(first.to_vec()),
            _ if is_among(name, TAKE_KEYS) && is_environment(first) => Some(iterated(first.to_vec())),
            _ => None,
        }
    }

    pub(super) fn environment_method(&mut self, method: &str, object: &[Text], given: &[Values]) -> Option<Values> {
        match method {
            _ if Flow::of(object).credential.is_some() && is_among(method, TESTS) => {
                Some(unknown(Flow::of(object).used()))
            }
            _ if !is_environment(object) => None,
            "get" | "pop" | "setdefault" => Some(self.environment(given.first()?)),
            "items" => Some(vec![
                Text::opaque(Flow::default()),
                Text::opaque(Flow { listing: false, ..object[0].flow.clone() }),
            ]),
            "values" => Some(unknown(Flow { listing: false, ..object[0].flow.clone() })),
            "update" => Some(unknown(Flow::default())),
            _ => None,
        }
    }

    /// The rows of `os.environ.items()`, without the secret if a test on the name lets no secret variable by.
    pub(super) fn selected(&mut self, mut rows: Values, target: &Expr, test: Option<&Expr>) -> Values {
        let key = target.as_tuple_expr().and_then(|names| names.elts.first()?.as_name_expr());
        let shapes = key.zip(test).and_then(|(key, test)| shapes_passing(test, &key.id));
        if let ([_, value], Some(shapes)) = (&mut rows[..], shapes)
            && value.flow.opaque
            && value.flow.credential.is_some()
        {
            let mut secrets =
                shapes.iter().map(|shape| self.code.process.environment(View::NamedLike(shape)).flow.credential);
            value.flow.credential = secrets.find_map(|secret| secret);
        }
        rows
    }
}

/// The shapes of the names that pass a test such as `key.startswith("A")` or `"A" in key`.
fn shapes_passing(test: &Expr, key: &str) -> Option<Vec<String>> {
    let is_key = |own: &Expr| {
        let cased = own.as_call_expr().and_then(|call| call.func.as_attribute_expr());
        let plain = cased.filter(|method| is_among(&method.attr, "upper lower")).map_or(own, |method| &method.value);
        plain.as_name_expr().is_some_and(|name| name.id == key)
    };
    let strings = |own: &Expr| -> Option<Vec<String>> {
        let all = own.as_tuple_expr().map_or(std::slice::from_ref(own), |tuple| &tuple.elts);
        all.iter().map(|one| Some(one.as_string_literal_expr()?.value.to_string())).collect()
    };
    let shaped = |own: &Expr, start: &str, end: &str| {
        Some(strings(own)?.iter().map(|text| [start, text, end].concat()).collect())
    };
    let any = &ANY.to_string();
    match test {
        Expr::BoolOp(ast::ExprBoolOp { op: ast::BoolOp::Or, values, .. })
            if values.iter().all(|own| !own.is_bool_op_expr()) =>
        {
            Some(values.iter().map(|own| shapes_passing(own, key)).collect::<Option<Vec<_>>>()?.concat())
        }
        Expr::Compare(compare) => match (&*compare.ops, &*compare.comparators) {
            ([ast::CmpOp::In], [right]) if is_key(right) => shaped(&compare.left, any, any),
            ([ast::CmpOp::In | ast::CmpOp::Eq], [right]) if is_key(&compare.left) => shaped(right, "", ""),
            _ => None,
        },
        Expr::Call(call) => match (call.func.as_attribute_expr()?, &*call.arguments.args) {
            (method, [text]) if is_key(&method.value) && &method.attr == "startswith" => shaped(text, "", any),
            (method, [text]) if is_key(&method.value) && &method.attr == "endswith" => shaped(text, any, ""),
            _ => None,
        },
        _ => None,
    }
}
