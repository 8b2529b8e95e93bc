//! What each statement of a script makes or destroys.

use sqlparser::tokenizer::Token;

use super::conditions::picks_every_row;
use super::tokens::{eat, eat_name, find, is, items, outermost, skip, string, tokenize};
use super::{Engine, Object, Step};
use crate::text::look_up;

/// How often SQL in a string is followed into the next string.
const MOST_NESTING: usize = 3;

type Naming = fn(String) -> Object;
/// The words between a verb and the name of its table.
const MODIFIERS: &str = "if not exists only table from low_priority quick ignore or replace rollback abort fail";
const WRITING: &str = "insert update delete replace create drop alter vacuum reindex analyze";
/// What `ALTER TABLE` can add and drop that is no column.
const NO_DATA: &str = "constraint index key primary foreign unique check default trigger";

pub struct Reader {
    engine: Engine,
    steps: Vec<Step>,
    /// Where the open transaction starts among the steps.
    transaction: Option<usize>,
    nesting: usize,
}

impl Reader {
    pub fn steps_of(script: &str, engine: Engine) -> Vec<Step> {
        let mut reader = Self { engine, steps: Vec::new(), transaction: None, nesting: 0 };
        reader.script(script);
        reader.steps
    }

    fn script(&mut self, script: &str) {
        let tokens = tokenize(script, self.engine);
        let (mut rest, mut is_in_body) = (&tokens[..], false);
        while !rest.is_empty() {
            let end = rest
                .iter()
                .position(|token| matches!(token, Token::SemiColon | Token::Backslash))
                .unwrap_or(rest.len());
            let mut statement = &rest[..end];
            let has_command = rest.get(end) == Some(&Token::Backslash);
            // psql's `\gexec` runs the text that the query gives.
            if has_command && rest.get(end + 1).is_some_and(|word| is(word, "gexec")) {
                self.strings(statement);
            }
            rest = rest.get(end + 1 + usize::from(has_command)..).unwrap_or_default();
            if is_in_body {
                is_in_body = !eat(&mut statement, "end") || eat(&mut statement, "if loop while case repeat");
            } else {
                is_in_body = opens_body(statement);
                self.statement(statement);
            }
        }
    }

    /// Reads the strings among some tokens as SQL.
    fn strings(&mut self, tokens: &[Token]) {
        self.nesting += 1;
        for text in tokens.iter().filter_map(string) {
            if self.nesting <= MOST_NESTING {
                self.script(text);
            }
        }
        self.nesting -= 1;
    }

    fn statement(&mut self, mut statement: &[Token]) {
        // In a block of code, a statement may follow the words that open a branch or a loop.
        if self.nesting > 0
            && statement.first().is_some_and(|first| is(first, "begin if elsif else for foreach while loop"))
        {
            let opener = outermost(statement).filter(|(_, token)| is(token, "begin then else loop")).last();
            statement = &statement[opener.map_or(0, |(at, _)| at + 1)..];
        }
        let Some((Token::Word(verb), mut rest)) = statement.split_first() else { return };
        let is_a_setting = is(&statement[0], "pragma") && rest.contains(&Token::Eq);
        let verb_at =
            if is(&statement[0], "with") { find(statement, "select insert update delete replace") } else { Some(0) };
        if is_a_setting || verb_at.is_some_and(|at| is(&statement[at], WRITING)) {
            self.steps.push(Step::Write);
        }
        match &*verb.value.to_lowercase() {
            "begin" | "start" => _ = self.transaction.get_or_insert(self.steps.len()),
            "commit" | "end" => self.transaction = None,
            "rollback" | "abort" if find(rest, "to").is_none() => self.roll_back(),
            "use" => self.steps.push(Step::Use(eat_name(&mut rest))),
            "attach" => self.attach(rest),
            "create" => self.create(rest),
            "drop" => self.drop(rest),
            "truncate" => self.wipe("TRUNCATE", names(rest).into_iter().map(Object::Table).collect()),
            "alter" if eat(&mut rest, "table") => self.alter(rest),
            "delete" | "update" => self.change_rows(statement),
            "with" => self.with(rest),
            "explain" if rest.iter().take(12).any(|word| is(word, "analyze analyse")) => self.with(rest),
            "do" | "execute" | "exec" => self.strings(rest),
            _ => {}
        }
    }

    fn roll_back(&mut self) {
        let start = self.transaction.take().unwrap_or(self.steps.len());
        self.steps.truncate(start);
    }

    fn wipe(&mut self, verb: &'static str, objects: Vec<Object>) {
        // In MySQL, only changes to rows can be rolled back.
        if self.engine == Engine::MySql && !matches!(verb, "DELETE FROM" | "UPDATE") {
            self.transaction = None;
        }
        self.steps.extend(objects.into_iter().map(|object| Step::Wipe(verb, object)));
    }

    fn attach(&mut self, mut rest: &[Token]) {
        eat(&mut rest, "database");
        if let [file, _, ..] = rest
            && let Some(file) = string(file)
        {
            self.steps.push(Step::Attach { file: file.into(), name: eat_name(&mut &rest[2..]) });
        }
    }

    /// The kind of thing that holds data and is named next.
    fn eat_kind(&self, rest: &mut &[Token]) -> Option<(&'static str, Naming)> {
        let Token::Word(kind) = rest.split_off_first()? else { return None };
        let schema = if self.engine == Engine::MySql { Object::Database } else { Object::Schema };
        look_up(
            &kind.value.to_lowercase(),
            &[
                ("table tables", ("DROP TABLE", Object::Table as Naming)),
                ("database keyspace", ("DROP DATABASE", Object::Database)),
                ("schema", ("DROP SCHEMA", schema)),
            ],
        )
    }

    fn create(&mut self, mut rest: &[Token]) {
        let replaces = eat(&mut rest, "or") && eat(&mut rest, "replace");
        skip(&mut rest, "global local temp temporary unlogged virtual");
        let Some((_, object)) = self.eat_kind(&mut rest) else { return };
        match replaces {
            true => self.wipe("CREATE OR REPLACE", vec![object(eat_name(&mut rest))]),
            // With `IF NOT EXISTS` it may be the person's.
            false if eat(&mut rest, "if") => {}
            false => self.steps.push(Step::Make(object(eat_name(&mut rest)))),
        }
    }

    fn drop(&mut self, mut rest: &[Token]) {
        let cascades = find(rest, "cascade").is_some();
        // The columns of a type go with it.
        if eat(&mut rest, "owned") || (cascades && eat(&mut rest, "type domain extension")) {
            skip(&mut rest, "by");
            return self.wipe("DROP … CASCADE", names(rest).into_iter().map(Object::Dependent).collect());
        }
        let Some((verb, object)) = self.eat_kind(&mut rest) else { return };
        // Without `CASCADE`, only an empty schema can be dropped.
        let may_hold_data = |object: &Object| cascades || !matches!(object, Object::Schema(_));
        self.wipe(verb, names(rest).into_iter().map(object).filter(may_hold_data).collect());
    }

    fn alter(&mut self, mut rest: &[Token]) {
        skip(&mut rest, MODIFIERS);
        let table = eat_name(&mut rest);
        for mut action in items(rest) {
            let adds = eat(&mut action, "add");
            if !adds && !eat(&mut action, "drop truncate") || eat(&mut action, NO_DATA) {
                continue;
            }
            skip(&mut action, "column partition");
            let is_sure = !eat(&mut action, "if");
            skip(&mut action, "not exists");
            let column = Object::Column { table: table.clone(), name: eat_name(&mut action) };
            match adds {
                true => self.steps.extend(is_sure.then_some(Step::Make(column))),
                false => self.wipe("ALTER TABLE … DROP", vec![column]),
            }
        }
    }

    fn change_rows(&mut self, statement: &[Token]) {
        if !picks_every_row(statement, self.engine) {
            return;
        }
        let mut rest = statement;
        let deletes = eat(&mut rest, "delete") || !eat(&mut rest, "update");
        skip(&mut rest, MODIFIERS);
        let table = eat_name(&mut rest);
        if deletes {
            return self.wipe("DELETE FROM", vec![Object::Table(table)]);
        }
        let assignments = find(rest, "set").map_or(&[][..], |at| &rest[at + 1..]);
        let assignments = &assignments[..find(assignments, "where from returning").unwrap_or(assignments.len())];
        let column = |mut item| Object::Column { table: table.clone(), name: eat_name(&mut item) };
        self.wipe("UPDATE", items(assignments).into_iter().map(column).collect());
    }

    /// A statement with others in it: in brackets, and after them.
    fn with(&mut self, rest: &[Token]) {
        let mut open = Vec::new();
        for (at, token) in rest.iter().enumerate() {
            match token {
                Token::LParen => open.push(at + 1),
                Token::RParen
                    if let Some(start) = open.pop()
                        && open.is_empty()
                        && is(&rest[start], "delete update") =>
                {
                    self.change_rows(&rest[start..at]);
                }
                _ => {}
            }
        }
        if let Some(at) = find(rest, "delete update select insert").filter(|at| is(&rest[*at], "delete update")) {
            self.change_rows(&rest[at..]);
        }
    }
}

fn names(list: &[Token]) -> Vec<String> {
    let name = |mut item| {
        skip(&mut item, MODIFIERS);
        eat_name(&mut item)
    };
    items(list).into_iter().map(name).collect()
}

/// Whether the next statements are those of a trigger or a procedure, and so are only stored.
fn opens_body(statement: &[Token]) -> bool {
    statement.first().is_some_and(|verb| is(verb, "create"))
        && find(statement, "trigger procedure function event").is_some()
        && find(statement, "begin").is_some()
}
