//! The less usual parts of Makefiles and justfiles.

use super::assert_losses;

#[test]
fn a_justfile_exports_and_fills_in() {
    let setup = r#"cat > justfile <<'END'
export OUT := "drafts"
hidden := "drafts"
old-dir := "drafts"
exported:
    rm -rf ./$OUT
unexported:
    rm -rf dist/$hidden ${hidden:+drafts}
dashed:
    rm -rf {{old-dir}}
optional *names:
    rm -rf drafts {{names}}
needed name:
    rm -rf drafts
braces:
    echo '{{{{'; rm -rf drafts
computed:
    rm -rf dist/{{uppercase(hidden)}}
[linux]
here:
    rm -rf drafts
[windows]
here:
    echo
[no-cd]
stays:
    rm -rf drafts
[positional-arguments]
first name:
    rm -rf "$1"
python:
    #!/usr/bin/env python3
    rm -rf drafts
[confirm]
sure:
    rm -rf drafts
circle: circle missing
    echo \
END"#;
    assert_losses(
        setup,
        "loss-sweep",
        &[
            "just exported",
            "just dashed",
            "just optional",
            "just braces",
            "just here",
            "just stays",
            "just first drafts",
            "echo y | just sure",
            "cd lib && just -f ../justfile dashed",
        ],
        &[
            "just unexported", "just needed", "just computed", "cd lib && just stays", "just first dist",
            "just python", "just sure", "just circle", "just -f missing dashed",
        ],
    );
    let setup = "printf 'set export\\nout := \"drafts\"\\na:\\n  rm -rf ./$out\\nb to:\\n  rm -rf ./$to\\n' > justfile
        : > empty";
    assert_losses(setup, "loss-sweep", &["just a", "just b drafts"], &["just b dist", "just -f empty"]);
}

#[test]
fn a_makefile_is_followed_where_it_is_definite() {
    let setup = "cat > Makefile <<'END'
export
OUT = drafts
KIND = OUT
$(KIND)_TOO = drafts
OPEN = drafts
ifeq ($(shell ./pick),a)
OPEN = dist
else
OPEN = build
endif
ifdef MISSING
ifdef OUT
OUT = dist
endif
endif
%.o:
\techo
.hidden:
\techo
./first/one:
\trm -rf drafts
exported:
\trm -rf ./$$OUT
named:
\trm -rf $(OUT_TOO)
open:
\trm -rf ./x$(OPEN)
forced:
\t+rm -rf drafts
replaced:
\trm -rf $(patsubst %.x,%,drafts dist.x)
twice: open open
END";
    assert_losses(
        setup,
        "loss-sweep",
        &[
            "make",
            "make exported",
            "make named",
            "make -n forced",
            "make replaced",
            r"printf 'all:\n\trm -r drafts\n' | make -f -",
        ],
        &["make open", "make twice", "make -n exported", "make -f missing"],
    );
}

#[test]
fn a_package_script_runs_in_the_workspaces_that_are_named() {
    let setup = "mkdir -p apps/a/deep
        echo '{\"workspaces\": [\"apps/*\"], \"scripts\": {\"install\": \"rm -rf drafts\"}}' > package.json
        echo '{\"name\": \"a\", \"scripts\": {\"zap\": \"rm -rf ../../drafts\"}}' > apps/a/package.json
        echo '{\"name\": \"deep\", \"scripts\": {\"deeper\": \"rm -rf ../../../drafts\"}}' > apps/a/deep/package.json";
    assert_losses(
        setup,
        "loss-sweep",
        &["npm run zap -w a", "npm run zap -w apps/a", "npm run zap --workspaces", "yarn"],
        &["npm run deeper --workspaces", "npm run zap -w b", "npm", "cd / && npm run zap -w a"],
    );
}
