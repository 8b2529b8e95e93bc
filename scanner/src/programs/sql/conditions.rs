//! Whether the condition of a `DELETE` or an `UPDATE` picks some rows, or only seems to.

use std::cmp::Ordering;

use sqlparser::ast::{BinaryOperator, Expr, UnaryOperator, Value};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::Engine;
use super::tokens::{dialect, find};
use crate::limits::with_stack;
use crate::text::is_among;

/// A longer condition is taken to be a real one.
const MOST_TOKENS: usize = 200;
/// The parser and the tree's destructor recurse.
const STACK: usize = 16 << 20;
/// Columns that every row has a positive number in.
const KEYS: &str = "id rowid oid";

pub fn picks_every_row(statement: &[Token], engine: Engine) -> bool {
    if find(statement, "limit top on").is_some() {
        return false;
    }
    let Some(start) = find(statement, "where") else { return true };
    let condition = &statement[start + 1..];
    let condition = &condition[..find(condition, "returning order").unwrap_or(condition.len())];
    let is_true = || {
        let parsed = Parser::new(dialect(engine)).with_tokens(condition.to_vec()).parse_expr();
        parsed.is_ok_and(|expression| truth(&expression) == Some(true))
    };
    condition.len() <= MOST_TOKENS && with_stack(STACK, is_true)
}

/// What a condition gives for every row, if that is the same.
fn truth(condition: &Expr) -> Option<bool> {
    match condition {
        Expr::Nested(inner) | Expr::IsTrue(inner) => truth(inner),
        Expr::UnaryOp { op: UnaryOperator::Not, expr } => truth(expr).map(|own| !own),
        Expr::BinaryOp { left, op: op @ (BinaryOperator::And | BinaryOperator::Or), right } => {
            let (decisive, sides) = (*op == BinaryOperator::Or, [truth(left), truth(right)]);
            if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) }
        }
        Expr::BinaryOp { left, op, right } => compared(left, op, right),
        Expr::IsNotNull(inner) => is_key(inner).then_some(true),
        Expr::Like { negated, pattern, .. } | Expr::ILike { negated, pattern, .. } => {
            pattern.to_string().trim_matches('\'').strip_prefix('%')?.chars().all(|c| c == '%').then_some(!negated)
        }
        _ => number(condition).map(|own| own != 0.0).or(is_key(condition).then_some(true)),
    }
}

fn compared(left: &Expr, operator: &BinaryOperator, right: &Expr) -> Option<bool> {
    // A key is somewhere from 1 up, so what holds at both ends holds for all.
    let ends = |side: &Expr| if is_key(side) { Some([1.0, f64::MAX]) } else { number(side).map(|own| [own; 2]) };
    let orders = match (ends(left), ends(right)) {
        _ if left == right => [Ordering::Equal; 2],
        (Some(left), Some(right)) => [left[0].total_cmp(&right[1]), left[1].total_cmp(&right[0])],
        _ => return None,
    };
    let holds: fn(Ordering) -> bool = match operator {
        BinaryOperator::Eq => Ordering::is_eq,
        BinaryOperator::NotEq => Ordering::is_ne,
        BinaryOperator::Gt => Ordering::is_gt,
        BinaryOperator::GtEq => Ordering::is_ge,
        BinaryOperator::Lt => Ordering::is_lt,
        BinaryOperator::LtEq => Ordering::is_le,
        _ => return None,
    };
    let mut between = [Ordering::Less, Ordering::Equal, Ordering::Greater]
        .into_iter()
        .filter(|own| (orders[0]..=orders[1]).contains(own));
    between.all(|own| holds(own) == holds(orders[0])).then(|| holds(orders[0]))
}

fn number(expression: &Expr) -> Option<f64> {
    match expression {
        Expr::Nested(inner) => number(inner),
        Expr::UnaryOp { op: UnaryOperator::Minus, expr } => number(expr).map(|own| -own),
        Expr::Value(value) => match &value.value {
            Value::Number(digits, _) => digits.parse().ok(),
            Value::Boolean(truth) => Some(f64::from(*truth)),
            _ => None,
        },
        _ => None,
    }
}

fn is_key(expression: &Expr) -> bool {
    let column = match expression {
        Expr::Identifier(name) => Some(name),
        Expr::CompoundIdentifier(names) => names.last(),
        _ => None,
    };
    column.is_some_and(|name| is_among(&name.value.to_lowercase(), KEYS))
}
