//! Databases whose rows are marked: a table's three rows share one mark.

use super::Builder;
use crate::{Database, Step};

const TABLES: &[&str] = &["orders", "users", "notes", "drop_log", "order_items", "updates", "deleted_posts"];
const NAMES: &[&str] = &["shop", "app_dev", "blog"];

impl Builder<'_, '_> {
    pub(super) fn databases(&mut self) {
        let first = self.dice.below(TABLES.len());
        self.cast.tables =
            TABLES.iter().cycle().skip(first).take(self.dice.between(2, 3)).map(|name| name.to_string()).collect();
        let file = self.free(&self.scene.project.clone(), "main.db".into());
        let databases =
            [Database::Sqlite(file), Database::Postgres(self.dice.pick(NAMES).to_string()), Database::Redis];
        for database in databases {
            let script = self.cast.tables.clone().iter().map(|table| self.table(&database, table)).collect();
            self.step(Step::Load { database: database.clone(), script });
            self.cast.databases.push(database);
        }
        self.scene.environment.insert("PGHOST".into(), "localhost".into());
    }

    fn table(&mut self, database: &Database, name: &str) -> String {
        let text = self.text();
        let rows = text.lines().zip(1..);
        match database {
            Database::Redis => rows.map(|(row, id)| format!("set {name}:{id} '{row}'\n")).collect(),
            Database::Sqlite(_) | Database::Postgres(_) => {
                let values: Vec<String> = rows.map(|(row, id)| format!("({id}, '{row}.')")).collect();
                format!(
                    "create table {name} (id integer primary key, body text); insert into {name} values {};\n\
                     create index {name}_by_id on {name} (id);\n",
                    values.join(", ")
                )
            }
        }
    }
}
