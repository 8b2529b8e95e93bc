//! The values that an expression may have.

use std::ops::Range;

use ruff_python_ast::{self as ast, Expr, visitor};

use super::environment::iterated;
use super::{Values, Walker, bounded, combinations, dotted, unknown};
use crate::limits::with_stack;
use crate::path;
use crate::process::{Detail, View};
use crate::spelling::{self, Spelled};
use crate::text::{ANY, FRESH, Flow, NAME, NUMBER, Text, is_known};

impl<'a> Walker<'a, '_, '_> {
    pub(super) fn value(&mut self, expression: &'a Expr) -> Values {
        with_stack(64 << 10, || self.value_of(expression))
    }

    /// A string's value, in which the parser has decoded escapes. One of those must not pass for a hole.
    fn string(&mut self, value: &str, place: Range<usize>) -> Text {
        let written = self.source.get(place).unwrap_or(self.source);
        if value.is_ascii() || !(written.contains("\\u") || written.contains("\\U")) {
            return self.code.literal(value);
        }
        let value = match spelling::has_kept(written) {
            true => value.replace(spelling::is_kept, &ANY.to_string()),
            false => Spelled::of(value).into(),
        };
        // The parser gives this for a lone surrogate, which is how Python writes a byte that is not UTF-8.
        self.code.literal(&value.replace(char::REPLACEMENT_CHARACTER, &NAME.to_string()))
    }

    fn value_of(&mut self, expression: &'a Expr) -> Values {
        match expression {
            _ if !self.code.process.spend(usize::from(expression.is_call_expr() || expression.is_bin_op_expr())) => {
                unknown(Flow::default())
            }
            Expr::StringLiteral(literal) => vec![self.string(literal.value.to_str(), literal.range.into())],
            Expr::BytesLiteral(literal) => {
                vec![self.code.literal(&Spelled::of(literal.value.bytes().collect::<Vec<_>>()))]
            }
            Expr::NumberLiteral(_) => vec![Text::new(NUMBER)],
            Expr::FString(string) => {
                let mut pieces = vec![vec![Text::default()]];
                for part in &string.value {
                    match part {
                        ast::FStringPart::Literal(literal) => {
                            pieces.push(vec![self.string(literal, literal.range.into())])
                        }
                        ast::FStringPart::FString(string) => {
                            pieces.extend(string.elements.iter().map(|element| match element {
                                ast::InterpolatedStringElement::Literal(literal) => {
                                    vec![self.string(&literal.value, literal.range.into())]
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
                self.generate(generators);
                self.value(elt)
            }
            Expr::DictComp(comprehension) => {
                self.generate(&comprehension.generators);
                let keys = comprehension.key.iter().flat_map(|key| self.value(key)).collect::<Values>();
                unknown(Flow::of(keys.iter().chain(&self.value(&comprehension.value))))
            }
            // Any but the last is the result only where it is empty.
            Expr::BoolOp(ast::ExprBoolOp { op: ast::BoolOp::And, values, .. }) => {
                let flows = values.iter().map(|own| Flow::of(&self.value(own)));
                unknown(flows.fold(Flow::default(), |before, own| before.used().with(&own)))
            }
            Expr::BinOp(ast::ExprBinOp { left, op, right, .. }) => self.operation(left, *op, right),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Call(call) => self.call(call),
            Expr::Name(_) | Expr::Attribute(_) => self.named(expression),
            _ => {
                let outer = std::mem::take(&mut self.gathered);
                visitor::walk_expr(self, expression);
                let flow = std::mem::replace(&mut self.gathered, outer);
                unknown(if expression.is_compare_expr() || expression.is_unary_op_expr() { flow.used() } else { flow })
            }
        }
    }

    fn generate(&mut self, generators: &'a [ast::Comprehension]) {
        for ast::Comprehension { target, iter, ifs, .. } in generators {
            self.takes_all = ifs.is_empty();
            let values = iterated(self.value(iter));
            self.takes_all = false;
            let values = self.selected(values, target, ifs.first());
            let is_kept = ifs.is_empty() || values.iter().all(|value| value.flow.opaque && !is_known(value));
            self.bind(target, if is_kept { values } else { unknown(Flow::of(&values)) });
            ifs.iter().for_each(|test| drop(self.value(test)));
        }
    }

    fn named(&mut self, expression: &'a Expr) -> Values {
        let (own, full) = (dotted(expression).unwrap_or_default(), self.name(expression).unwrap_or_default());
        if let Some(values) = self.variables.get(&own).or_else(|| self.variables.get(&full)) {
            return values.clone();
        }
        match (expression, full.as_str()) {
            (_, "sys.stdin") => unknown(self.code.process.input(Detail::Flow).flow),
            (_, "os.environ" | "os.environb") => vec![self.code.process.environment(View::OneValue)],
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
        let position = position_in(&container, slice);
        match self.name(value).as_deref() {
            _ if let Some(values) = self.environment_item(&container, &key) => values,
            Some("sys.argv") if let Expr::Slice(ast::ExprSlice { lower, upper, step, .. }) = &**slice => {
                let bound =
                    |given: &Option<Box<Expr>>| position_in(&container, given.as_deref().filter(|_| step.is_none())?);
                let (start, end) = (bound(lower).unwrap_or(1), bound(upper).unwrap_or(usize::MAX));
                container.into_iter().take(end).skip(start).collect()
            }
            _ if container.len() > 1 && position.is_some() => {
                position.and_then(|at| container.get(at)).cloned().map_or(container.clone(), |text| vec![text])
            }
            _ => unknown(Flow::of(&container)),
        }
    }

    pub(super) fn operation(&mut self, left: &'a Expr, operator: ast::Operator, right: &'a Expr) -> Values {
        let sides = [self.value(left), self.value(right)];
        match operator {
            ast::Operator::Add if left.is_list_expr() || right.is_list_expr() => bounded(sides.concat()),
            ast::Operator::Add => combinations(&sides, |left, right| [left, right].concat()),
            ast::Operator::Div => combinations(&sides, path::from),
            ast::Operator::Mod if right.is_tuple_expr() => {
                filled(&sides[0], "%s", sides[1].iter().map(|text| vec![text.clone()]))
            }
            ast::Operator::Mod => filled(&sides[0], "%s", [sides[1].clone()].into_iter()),
            _ => unknown(Flow::of(sides.iter().flatten())),
        }
    }
}

/// Puts each value in place of the next `placeholder`. Any other kind of placeholder makes the result unknown.
pub fn filled(templates: &[Text], placeholder: &str, values: impl Iterator<Item = Values>) -> Values {
    let lists: Vec<Values> = [templates.to_vec()].into_iter().chain(values).collect();
    let texts = combinations(&lists, |template, value| template.replacen(placeholder, value, 1));
    texts.into_iter().map(|text| if text.contains(&placeholder[..1]) { text.with(ANY) } else { text }).collect()
}

/// Where a literal index points. A negative one counts from the end.
fn position_in(container: &[Text], index: &Expr) -> Option<usize> {
    let whole = |number: &Expr| number.as_number_literal_expr()?.value.as_int()?.as_usize();
    match index {
        Expr::UnaryOp(ast::ExprUnaryOp { op: ast::UnaryOp::USub, operand, .. }) => {
            container.len().checked_sub(whole(operand)?)
        }
        _ => whole(index),
    }
}
