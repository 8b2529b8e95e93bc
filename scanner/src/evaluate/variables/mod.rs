//! Reads and changes variables as the shell does: through references, by subscript, and one possible value at a time.

pub mod assign;
pub mod attributes;
pub mod environment;
pub mod shell_variables;

use super::Shell;
use super::state::declared::Attribute;
use super::state::joining::{MOST_VALUES, Precision};
use super::state::value::Value;
use super::state::variables::{Export, POSITIONAL, Variable, Variables};
use crate::secret::is_trivial_setting;
use crate::syntax::Dialect;
use crate::syntax::tree::is_name;
use crate::text::{ANY, Flow, NUMBER, Text, could_be, is_known};

impl Shell<'_> {
    /// One possible value of the variable, which then stays chosen for the rest of this command.
    pub fn value(&mut self, name: &str) -> Value {
        let name = self.referent(name);
        if let Some((array, subscript)) = name.strip_suffix(']').and_then(|name| name.split_once('[')) {
            let element = self.deeper(|shell| match subscript {
                "@" | "*" => Some(shell.value(array)),
                _ => Some(Value::list(shell.element(array, &Text::new(subscript)))),
            });
            return element.unwrap_or_else(Value::unset);
        }
        if !is_known(&name) {
            return Value::open(Text::unknown(self.secret_among_variables(&name)));
        }
        match self.own_value(&name) {
            Value::Inherited => self.inherited(&name),
            value => value,
        }
    }

    pub fn own_value(&mut self, name: &str) -> Value {
        let possible = match self.state.variables.get(name).map(Variable::possible) {
            None => return Value::Inherited,
            Some([only]) => return only.clone(),
            Some(several) => several.to_vec(),
        };
        let Some(index) = self.choose(possible.len()) else {
            return Value::covering(&[possible, vec![self.inherited(name)]].concat(), Precision::Shape);
        };
        self.edit(name).settle_on(possible[index].clone());
        possible[index].clone()
    }

    pub fn variable(&mut self, name: &str) -> Option<Text> {
        match self.value(name) {
            Value::Keyed(elements) => elements.iter().find(|(key, _)| key == "0").map(|(_, text)| text.clone()),
            open => Some(self.choose_text(&open.texts())),
        }
    }

    /// The value that the command itself gave a variable, if it did.
    pub fn assigned(&mut self, name: &str) -> Option<Text> {
        self.state.variables.has(name).then(|| self.variable(name)).flatten()
    }

    pub fn element(&mut self, name: &str, subscript: &Text) -> Option<Text> {
        let value = self.value(name);
        match (&value, self.key(name, &value, subscript)) {
            (Value::Keyed(elements), Some(key)) => elements.iter().find(|(own, _)| *own == key).map(|e| e.1.clone()),
            // An index that is not known may be that of no element.
            (Value::Keyed(_), None) if self.choose(2) == Some(1) => None,
            _ => Some(self.choose_text(&value.texts())),
        }
    }

    /// The key that a subscript comes to, if that is known.
    pub fn key(&mut self, name: &str, value: &Value, subscript: &Text) -> Option<String> {
        let name = self.referent(name);
        if subscript.flow.is_key
            && self.state.variables.attribute(&name) == Attribute::Associative
            && !subscript.is_empty()
        {
            return (is_known(subscript) && !subscript.flow.partial).then(|| subscript.value.clone());
        }
        // A subscript that comes from a string, as in `read 'a[$(…)]'`, is expanded only now.
        let subscript = &if subscript.contains(['$', '`']) { self.expand_again(subscript) } else { subscript.clone() };
        if subscript.is_empty() {
            self.may_abandon();
        }
        if self.state.variables.attribute(&name) == Attribute::Associative {
            // Whether quotes in it are removed depends on the builtin and the shell's version.
            let is_plain = is_known(subscript) && !subscript.contains(['\'', '"', '\\']) && !subscript.flow.partial;
            return is_plain.then(|| subscript.value.clone());
        }
        let index = self.arithmetic_in_word(subscript)?;
        let Value::Keyed(elements) = value else { return None };
        let end = elements.last().and_then(|(key, _)| key.parse::<i64>().ok()).map_or(0, |last| last.saturating_add(1));
        if index < 0 && end.saturating_add(index) < 0 {
            self.may_abandon();
        }
        let first = i64::from(self.scope.dialect == Dialect::Zsh);
        Some(if index < 0 { end.saturating_add(index) } else { index - first }.to_string())
    }

    /// The key of an element that is to be changed. One that is not known is each of a short array's in turn, and none.
    pub fn key_to_change(&mut self, name: &str, value: &Value, subscript: &Text) -> Option<String> {
        self.key(name, value, subscript).or_else(|| match value {
            Value::Keyed(elements) if elements.len() < MOST_VALUES => {
                Some(elements.get(self.choose(elements.len() + 1)?)?.0.clone())
            }
            _ => None,
        })
    }

    pub fn edit(&mut self, name: &str) -> &mut Variable {
        self.state.variables.edit(name, self.around.environment)
    }

    /// Replaces the whole value of a variable.
    pub fn store(&mut self, name: &str, value: Value) {
        let name = self.referent(name);
        if !is_name(&name) && !matches!(name.as_str(), POSITIONAL | "0") {
            if !is_known(&name) {
                self.may_abandon();
            }
            let first = value.texts().first().cloned().unwrap_or_default();
            self.deeper(|shell| {
                shell.assign_by_name(&Text::new(name), first);
                Some(())
            });
            return;
        }
        let value = match self.scope.flow.credential.is_some().then(|| value.texts()).as_deref() {
            Some([only]) if is_trivial_setting(&name, only) => Value::scalar(Text::new(&only.value)),
            _ => self.as_the_shell_keeps(&name, value),
        };
        self.check_store(&name);
        self.stores += 1;
        let allexport = self.state.options.allexport;
        self.spend(value.len() / 4);
        self.state.options.dotglob |= name == "GLOBIGNORE";
        let variable = self.edit(&name);
        variable.assign(value);
        if allexport && variable.export() == Export::No {
            variable.set_export(Export::Perhaps);
        }
    }

    /// As [`Self::store`]. Only zsh tells an array of one element from a scalar.
    pub fn store_array(&mut self, name: &str, value: Value) {
        self.store(name, value);
        if self.scope.dialect == Dialect::Zsh && self.state.variables.attribute(name) == Attribute::Plain {
            self.edit(name).set_attribute(Attribute::Indexed);
        }
    }

    pub fn names_starting(&mut self, prefix: &str) -> Vec<Text> {
        let known =
            self.state.variables.iter().map(|(name, _)| name).chain(self.around.environment.keys().map(String::as_str));
        let names: std::collections::BTreeSet<&str> = known.filter(|name| name.starts_with(prefix)).collect();
        let present = |name: &str| {
            let possible = self.state.variables.get(name).map_or(&[][..], Variable::possible);
            let partial = possible.iter().any(|value| value.len() == 0);
            (possible != [Value::unset()]).then(|| Text::flowing(name, Flow { partial, ..Flow::default() }))
        };
        let names = names.into_iter().filter_map(present);
        let names = names.chain(self.state.options.unread_code.then(|| Text::new(ANY))).collect();
        self.spend(self.state.variables.len() / 8);
        names
    }

    /// Any variable may now hold anything.
    pub fn forget_variables(&mut self) {
        self.forget_variables_like(&ANY.to_string());
    }

    /// Any variable whose name fits the shape may now hold anything.
    pub fn forget_variables_like(&mut self, shape: &str) {
        self.state.options.unread_code = true;
        for (name, _) in self.state.variables.clone().iter() {
            if is_name(name) && !matches!(name, "IFS" | "BASH_SOURCE") && self.spend(1) && could_be(shape, name) {
                self.edit(name).may_also_be(&[Value::open(Text::new(ANY))]);
            }
        }
    }

    pub fn forget_numbers(&mut self) {
        let is_number = |value: &Value| matches!(&value.texts()[..], [only] if only.parse::<i64>().is_ok());
        for (name, variable) in self.state.variables.clone().iter() {
            if self.spend(1) && is_name(name) && variable.possible().iter().any(is_number) {
                self.edit(name).may_also_be(&[Value::scalar(Text::new(NUMBER))]);
            }
        }
    }

    /// Sets a variable for the programs that this one starts.
    pub fn export(&mut self, name: &str, text: Text) {
        *self.edit(name) = Variable::exported(text);
    }

    pub fn clear_environment(&mut self) {
        self.state.variables = Variables::default();
        self.state.options.environment_cleared = true;
    }

    /// zsh, ksh and a login shell look the home up when they are not given one.
    pub fn may_restore_home(&mut self) {
        let cleared = self.state.options.environment_cleared;
        let is_unset = |value: &Value| *value == Value::unset() || (cleared && *value == Value::Inherited);
        let lacks_it = self.state.variables.get("HOME").map_or(cleared, |home| home.possible().iter().any(is_unset));
        if let Some(home) = lacks_it.then(|| self.own_home()).flatten() {
            self.edit("HOME").may_also_be(&[Value::scalar(home)]);
        }
    }
}
