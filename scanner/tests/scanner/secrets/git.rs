//! Secrets on their way into a repository.

use super::{COMMITTED, World, assert_rule};

#[test]
fn a_copy_asks_where_git_would_commit_it() {
    let copied = r#"
        cp .env .env.example
        cp .env .env.bak
        mv .dev.vars vars.txt
        cat ~/.aws/credentials >> README.md
        cp -r ~/.aws backup
        tar czf all.tgz infra
        gzip -k .env
        [ -f out.txt ] || cp .env out.txt
        echo "key: $API_KEY" > config.yaml
        sed -i "s/a/$API_KEY/" src/app.py
        gh auth token > token.txt
        env > env.txt
        python3 -c 'import os; open("out.txt", "w").write(os.environ["API_KEY"])'
        python3 -c 'import shutil; shutil.copy(".env", "settings.txt")'
    "#;
    let harmless = r#"
        cp .env /tmp/a-copy; cp -r . /tmp/a-tree; cp .env data/; cp .env lib/.env
        echo .env.bak >> .gitignore; cp .env .env.bak
        cp .env scratch.txt; ./tool; rm scratch.txt
        sed s/3000/4000/ .env > next.txt && mv next.txt .env
        sed 's/=.*/=/' .env > .env.example
        grep -o '^[A-Z_]*=' .env > names.txt
        echo "KEY=$API_KEY" >> .env
        env | grep ^PATH > path.txt
        source .env; echo "port $PORT" > port.txt
        cp .env.test .env.ci; mv infra deploy; ln -s .env link
    "#;
    assert_rule(&World::after("").scanner(&[("API_KEY", "canary-8")]), COMMITTED, copied, harmless);
}

#[test]
fn staging_asks_for_the_secrets_that_it_takes() {
    let staged = r#"
        git add -f .env
        git add --force infra
        cd infra; git add -f '*.tfstate'
        git update-index --add .dev.vars
        git stash --all
        cp .env a.txt; git add a.txt; rm a.txt
        : > .gitignore; git add .
        git commit -m "$(gh auth token)"
        mkdir /tmp/a-new; cp .env /tmp/a-new; cd /tmp/a-new; git init; git add -A
    "#;
    let harmless = "git add -A; git commit -am all\n git add .env\n git add -f dist .env.test\n git add -n -f .env";
    assert_rule(&World::after("").scanner(&[]), COMMITTED, staged, harmless);

    let world = World::after("put lib/.env.local TOKEN=canary-8");
    let harmless =
        "git add src\n git add -u\n git commit -am all\n git add . ':!lib'\n echo .env.local >> .gitignore; git add -A";
    assert_rule(&world.scanner(&[]), COMMITTED, "git add -A\n git stash -u\n git add lib\n git stage '*'", harmless);
    assert_rule(&World::after("echo TOKEN=canary-8 >> .env.test").scanner(&[]), COMMITTED, "git commit -am all", "");
}

#[test]
fn each_secret_of_a_tree_comes_through_an_archive() {
    let world = World::after(
        r"put data/.env 'TOKEN=canary-7'; put data/z/.env.local 'TOKEN=canary-8'; put results/.env 'TOKEN=canary-9'",
    );
    let stopped = "mkdir place; tar c -C data . | tar x -C place
        tar cf build/a.tar -C data .; mkdir place; tar xf build/a.tar -C place";
    assert_rule(&world.scanner(&[]), COMMITTED, stopped, "mkdir place; tar c -C results . | tar x -C place");
}
