//! Frameworks and migration tools, for their commands that empty a database.

use crate::programs::Row;
use crate::programs::row::Role::Rehearsal;
use crate::programs::row::{client, tool};
use crate::programs::verbs::{harmless, publishes, wipes};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    client("prisma", "prisma migrate status").also("--schema= --config=")
        .verbs(&[wipes("migrate reset"), wipes("db push").with("--force-reset --accept-data-loss")]),
    tool("rails rake", "rails db:migrate").options(&[("-n --dry-run -T --tasks -D --describe", Rehearsal)])
        .also("-f= -C= -r= -I=")
        .verbs(&[
            harmless("generate|g|destroy|d|new|runner|r|routes|test|t"),
            wipes("db:drop:all|db:purge:all").anywhere(),
            wipes("db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:truncate_all|db:migrate:reset|db:schema:load|\
                   db:schema:load:*|db:structure:load|db:seed:replant|db:setup").anywhere().outside_tests("RAILS_ENV"),
            wipes("db:migrate VERSION=0").anywhere().outside_tests("RAILS_ENV"),
            publishes("release"),
        ]),
    tool("django-admin django manage.py", "django-admin check").options(&[("--plan --fake --check", Rehearsal)])
        .also("--settings= --pythonpath= --database= -v= --verbosity=")
        .verbs(&[wipes("flush|reset_db|reset_schema"), wipes("migrate * zero")]),
    tool("artisan sail", "artisan migrate").options(&[("--pretend", Rehearsal)]).also("--database=")
        .verbs(&[harmless("help"), wipes("migrate:fresh|migrate:refresh|migrate:reset|db:wipe").anywhere()
            .outside_tests("APP_ENV")]),
    tool("console symfony", "console about").options(&[("--dump-sql --dry-run", Rehearsal)])
        .verbs(&[
            wipes("doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d").with("-f --force").anywhere()
                .outside_tests("APP_ENV"),
            wipes("doctrine:fixtures:load|d:f:l").unless("--append").anywhere().outside_tests("APP_ENV"),
        ]),
    tool("alembic", "alembic history").options(&[("--sql", Rehearsal)]).also("-c= -n= -x= --config= --name=")
        .verbs(&[wipes("downgrade base")]),
    tool("flask", "flask routes").options(&[("--sql", Rehearsal)]).also("-A= -e= -d= --app= --env-file=")
        .verbs(&[wipes("db downgrade base")]),
    client("supabase", "supabase status").also("--workdir= --profile= --project-ref=")
        .verbs(&[
            wipes("db reset"), wipes("stop").with("--no-backup"),
            crate::programs::verbs::deletes("projects|branches|functions|storage delete|rm"),
        ]),
    tool("sequelize sequelize-cli", "sequelize db:migrate").also("--config= --url=")
        .verbs(&[wipes("db:drop|db:migrate:undo:all|db:seed:undo:all").outside_tests("NODE_ENV")]),
    tool("knex", "knex migrate:latest").also("--knexfile= --cwd=")
        .verbs(&[wipes("migrate:rollback").with("--all").outside_tests("NODE_ENV")]),
    tool("typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm", "typeorm migration:run")
        .options(&[("--dump", Rehearsal)]).also("-d= --dataSource=")
        .verbs(&[wipes("schema:drop|schema:fresh|migration:fresh").outside_tests("NODE_ENV")]),
    tool("drizzle-kit", "drizzle-kit check").also("--config=").verbs(&[wipes("push").with("--force")]),
    tool("mix", "mix ecto.migrate").options(&[("--dry-run", Rehearsal)])
        .verbs(&[
            harmless("help"),
            wipes("ecto.drop|ecto.drop,|ecto.reset|ecto.reset,|ash.reset").anywhere().outside_tests("MIX_ENV"),
            wipes("ecto.rollback").with("--all").outside_tests("MIX_ENV"), publishes("hex.publish|hex.retire"),
        ]),
    tool("diesel sqlx", "diesel migration run").also("-D= --database-url=")
        .verbs(&[wipes("database|db drop|reset"), wipes("migration revert|redo").with("-a --all")]),
    tool("flyway liquibase dbmate", "flyway info").also("-u= -d= -e= --url= --env= --env-file=")
        .verbs(&[wipes("clean|drop-all|dropAll|drop").anywhere()]),
    tool("dotnet dotnet-ef", "dotnet build").options(&[("--dry-run", Rehearsal)])
        .also("-p= -s= -c= --project= --startup-project= --context=")
        .verbs(&[
            wipes("ef database drop"), wipes("database drop"), wipes("ef database update 0"),
            publishes("nuget push|delete"),
        ]),
    tool("wp", "wp db size").verbs(&[wipes("db reset|drop|clean"), wipes("site empty")]),
    client("mongorestore mongoimport", "mongorestore build").options(&[("--dryRun", Rehearsal)])
        .also("-h= -d= -c= -u= -p=")
        .verbs(&[wipes("").with("--drop")]),
];
