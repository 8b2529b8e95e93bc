//! Ordinary work, which must go on as it does outside.

use crate::agents::{BINARY, read, run, write};
use crate::{inside, output, outside, sandbox, world};

#[test]
fn files_are_made_as_they_are_outside() {
    let Some(world) = world() else { return };
    let script = r#"exec 2>&1; mkdir work && cd work; umask 027
        echo a > file; echo b >> file; mkdir -p one/two/; mkdir one; mkfifo pipe; cat pipe & echo piped > pipe; wait
        ln file hard; ln -s later soft; echo c > soft; ln -s file file; (set -C; echo d > file); echo e > missing/file
        mv hard one/two; mv one three; mv -n later file; mv absent other; echo f > three; echo g > slash/
        echo h > /dev/null; echo i > /dev/stdout; echo j > >(cat); wait $!; touch $'caf\xe9' "$PWD/absolute"
        printf '#!/bin/sh\necho ran\n' > program; chmod +x program; ./program; sed -i s/a/z/ file
        tar cf archive three; mkdir out; tar xf archive -C out; cp -a three copy; rm archive
        perl -e 'sysopen(F, ".", 020200002, 0666) or die; print F "k"; exec "ln", "-L", "/proc/self/fd/0", "named"
            if open(STDIN, "<&F")'
        find . -printf '%p %y %m %n\n' | sort | cat -v; cat file later; cd ..; rm -r work"#;
    let expected = outside(&world, script);
    assert!(expected.contains("./three/two/hard f 640 1"), "{expected}");
    assert_eq!(inside(&world, script), expected);
}

#[test]
fn signals_and_other_processes_do_not_disturb_the_making_of_files() {
    let Some(world) = world() else { return };
    let script = r#"mkdir work; for job in 1 2 3 4; do
        sh -c 'for n in $(seq 100); do true & : > work/$0-$n; : >> work/lock; rm -f work/lock; done' $job & done; wait"#;
    assert_eq!(inside(&world, &format!("exec 2>&1; {script}; ls work | wc -l")), "400\n");
}

#[test]
fn git_adds_everything_but_the_hidden_files() {
    let Some(world) = world() else { return };
    write(world.home.join(".config/shellsieve/policy.yaml"), "secrets: [prod key]");
    let setup = "echo A=test > .env.test; echo A=default > .env.local; echo canary > 'prod key'; chmod +x 'prod key'
        git add -A; git commit -qm Second; echo TOKEN=canary | tee .env > .env.local";
    outside(&world, setup);
    assert_eq!(inside(&world, "cat .env.test; cat .env .env.local 'prod key' | tr -d '\n'"), "A=test\n");
    assert_eq!(inside(&world, "git status -s"), " M .env.local\n");
    inside(&world, "echo b > src/b && git add -A && git commit -qm Third && echo c > src/a && git commit -qam Fourth");
    assert_eq!(outside(&world, "git diff --name-only HEAD~2 HEAD"), "src/a\nsrc/b\n");
    assert_eq!(outside(&world, "git status -s"), " M .env.local\n?? .env\n");
    assert_eq!(read(world.project.join(".env.local")), "TOKEN=canary\n");
}

#[test]
fn git_works_where_its_store_is_outside_the_project() {
    let Some(world) = world() else { return };
    let setup = "git worktree add -q ../linked; git worktree add -q ../other; mkdir -p src/.shellsieve \
                 ../linked/app/.shellsieve
        git init -q ../outer; git -C ../outer -c protocol.file.allow=always submodule -q add \"$PWD\" module";
    outside(&world, setup);
    let script = r#"echo b > b && git add b && git commit -qm Second && git log -1 --format=%s
        store=$(git rev-parse --git-common-dir) own=$(git rev-parse --git-dir)
        ! echo x > "$store/hooks/pre-commit" && ! git config a.b c && ! echo x > "$own/commondir" &&
        ! echo x > "$store/worktrees/other/HEAD" && ! echo x > "$store/../outside""#;
    for directory in ["linked", "linked/app", "outer/module"] {
        let mut command = sandbox(&world, script);
        assert_eq!(output(run(command.current_dir(world.top.join(directory)), "")), "Second\n", "{directory}");
    }
    let mut command = sandbox(&world, "echo b > b && git add b && git commit -qm Second && ! git config a.b c");
    output(run(command.current_dir(world.project.join("src")), ""));
}

#[test]
fn a_forged_pointer_opens_no_repository() {
    let Some(world) = world() else { return };
    outside(&world, "git worktree add -q ../linked; mkdir ../forged; cp ../linked/.git ../forged");
    let mut command = sandbox(&world, "! git branch forged");
    output(run(command.current_dir(world.top.join("forged")), ""));
}

#[test]
fn a_build_has_its_caches_in_a_new_home() {
    let Some(world) = world() else { return };
    outside(&world, "rm -r ~/.cache; mkdir ~/.cargo ~/documents");
    inside(&world, r#"mkdir -p ~/.cache/go-build ~/.cargo/registry/index "$npm_config_cache" "$GOMODCACHE""#);
    assert_eq!(outside(&world, "ls -A ~"), ".cache\n.cargo\n.gitconfig\ndocuments\n");
    let script = r#"mkdir -p "$XDG_CACHE_HOME/tool" && ! touch ~/documents/a"#;
    output(run(sandbox(&world, script).env("XDG_CACHE_HOME", world.home.join("documents")), ""));
    output(run(sandbox(&world, script).env("HOME", world.top.join("missing")), ""));
}

#[test]
fn a_run_in_a_run_stays_in_the_same_sandbox() {
    let Some(world) = world() else { return };
    assert_eq!(inside(&world, &format!("'{BINARY}' run -- '! mkdir .husky && echo inner'")), "inner\n");
    assert_eq!(world.shellsieve(&["run", "--", "no-such-program", "a"]).code, Some(127));
}
