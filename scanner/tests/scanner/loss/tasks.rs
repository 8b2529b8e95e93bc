//! A project's scripts.

use shellsieve_scanner::{Basis, Decision};

use super::{LivedIn, assert_losses};

#[test]
fn package_scripts_run_with_their_hooks_and_arguments_in_their_own_folder() {
    let setup = r#"printf '\357\273\277{"workspaces": ["packages/*"],\r\n"scripts": {"a": "true", "posta": "rm -rf drafts", "zap": "rm -rf",
        "loop": "npm run loop", "prepare": "rm -rf data", "unknown": "rm -rf $(./pick)"}}' > package.json
        put packages/web/package.json '{"name": "@shop/web", "scripts": {"b": "rm -rf ../../results"}}'"#;
    let losing = [
        "npm run a",
        "cd docs && npm run-script -s a",
        "yarn a",
        "pnpm run a",
        "bun run a",
        "npm run zap drafts",
        "yarn zap drafts",
        "node --run zap -- drafts",
        "npm ci",
        "yarn",
        "npm run b -w @shop/web",
        "pnpm --filter web b",
        "pnpm -r run b",
        "yarn workspace @shop/web b",
        "npm --prefix packages/web run b",
        "pnpm -C packages/web b",
    ];
    let harmless = [
        "npm run a --ignore-scripts",
        "node --run a",
        "npm run zap -- dist",
        "npm run",
        "npm a",
        "npm run b",
        "npm run loop",
        "npm run unknown",
        "npm install left-pad",
        "npm ci --ignore-scripts",
        "npm view a",
    ];
    assert_losses(setup, "loss-sweep", &losing, &harmless);
}

#[test]
fn a_makefile_is_followed_through_its_prerequisites_variables_and_conditions() {
    let setup = r#"put vars.mk 'KEPT := results'; put sub/Makefile 'all:\n\trm -rf ../$(DIR)/x*'; put drafts/x1 only
        cat > Makefile <<'END'
include vars.mk
OUT ?= dist # where it goes
DIRS = $(OUT) build
DIRS += $(MORE)
.PHONY: all docs
all: ; @echo done
clean:
	-$(RM) -r $(DIRS)
docs purge: clean
	rm -rf \
	  ${KEPT}
src:
	rm -rf drafts
own: OUT = drafts
own: clean
wipe-%:
	rm -rf $*
nested:
	$(MAKE) -C sub
chosen:
ifeq ($(MODE),full)
	rm -rf data
else
	rm -rf dist
endif
computed:
	rm -rf $(call pick) $(shell ./pick)
A = $(A) $(A)
endless:
	echo $(A)
END"#;
    let losing = [
        "make purge",
        "make docs",
        "make -j 4 own",
        "OUT=drafts make clean",
        "make clean MORE=data",
        "make -B src",
        "make wipe-data",
        "make nested DIR=drafts",
        "make chosen MODE=full",
        "cd docs; make -C .. purge",
        "make --file=Makefile purge",
    ];
    let harmless = [
        "make", "make clean", "make src", "make wipe-dist", "make nested DIR=dist", "make chosen", "make computed",
        "make endless", "make --dry-run purge", "make missing", "cd docs && make purge",
    ];
    assert_losses(setup, "loss-sweep", &losing, &harmless);
}

#[test]
fn just_runs_recipes_with_their_dependencies_and_parameters() {
    let setup = r#"cat > justfile <<'END'
out := "dist"
kept := "data" / "raw"
alias p := purge
default: (remove out)
remove +paths:
    @rm -rf {{ paths }}
purge: && (remove kept)
    echo start
[confirm]
asks:
    rm -rf drafts
[windows]
other:
    rm -rf drafts
script target="drafts":
    #!/usr/bin/env bash
    cd {{target}}
    rm -f ./*
END"#;
    let losing = [
        "just p",
        "just remove dist drafts",
        "just out=drafts",
        "just --set out data",
        "just --yes asks",
        "cd docs; just script",
    ];
    let harmless = [
        "just", "just remove dist", "just asks", "just other", "just script dist", "just -n purge", "just --show purge",
    ];
    assert_losses(setup, "loss-sweep", &losing, &harmless);
}

#[test]
fn a_finding_names_the_file_and_the_line() {
    let world = LivedIn::after("");
    let scanner = world.scanner();
    for (command, place) in
        [("npm run db:reset", "package.json:2"), ("make distclean", "Makefile:8"), ("just reset", "justfile:4")]
    {
        let reason = scanner.scan(command).reason;
        assert!(reason.contains(place), "{command}: {reason}");
    }
}

#[test]
fn a_broken_file_leaves_its_runner_an_unknown_program() {
    let world =
        LivedIn::after(r"put package.json '{'; put Makefile 'a: $(\n\techo (((\nendif'; put justfile 'a (:\n  {{'");
    let scanner = world.scanner();
    for command in ["npm test", "make", "make a", "just a"] {
        let verdict = scanner.scan(command);
        assert_eq!((verdict.verdict, verdict.basis), (Decision::Allow, Basis::Default), "{command}");
    }
}

#[test]
fn a_long_script_is_read() {
    let setup =
        "{ yes 'echo one line of a long script that does no harm' | head -n 7000; echo 'rm -rf drafts'; } > long.sh";
    assert_losses(setup, "loss-sweep", &["bash long.sh"], &[]);
}

#[test]
fn a_makefiles_functions_and_directives_have_their_values() {
    let setup = r#"cat > Makefile <<'END'
S = $(D).c
define WIPE
rm -rf $(D)
endef
ifdef A
CHOSEN = dist
else ifdef B
CHOSEN = $(D)
else
CHOSEN = build
endif
export SEEN = $(D)
suffix: ; rm -rf $(S:.c=)
percent: ; rm -rf $(S:%.c=./%)
patsubst: ; rm -rf $(patsubst %.c,%,$(S))
subst: ; rm -rf $(subst .c,,$(S))
wildcard: ; rm -rf $(wildcard none $(D)*)
strip: ; rm -rf ./$(strip   $(D))
abspath: ; d=$(abspath $(D)); cd /; rm -rf $$d
notdir: ; rm -rf $(notdir a/$(D))
affixes: ; rm -rf $(addsuffix /,$(addprefix ./,none $(D)))
defined: ; $(WIPE)
chosen: ; rm -rf $(CHOSEN)
exported: ; rm -rf $$SEEN
END
        put one.mk '.ONESHELL:\nall:\n\tcd $(D)\n\trm -f *.md *.js'"#;
    let targets =
        "suffix,percent,patsubst,subst,wildcard,strip,abspath,notdir,affixes,defined,chosen B=1,exported,-f one.mk";
    let calls = |folder| Vec::from_iter(targets.split(',').map(|target| format!("make {target} D={folder}")));
    let (losing, mut harmless) = (calls("drafts"), calls("dist"));
    harmless.extend(["make chosen D=drafts", "make chosen A=1 B=1 D=drafts"].map(String::from));
    let [losing, harmless] = [&losing, &harmless].map(|own| Vec::from_iter(own.iter().map(String::as_str)));
    assert_losses(setup, "loss-sweep", &losing, &harmless);
}

#[test]
fn a_recipe_has_its_parameters_folder_and_functions() {
    let setup = r#"cat > justfile <<'END'
rooted d:
    cd /; rm -rf {{justfile_directory()}}/{{d}}
quoted d:
    rm -rf {{quote(d)}}
exported $d:
    rm -rf "$d"
continued d:
    rm -rf \
      {{d}}
any *d:
    rm -rf build {{d}}
[working-directory: 'docs']
moved d:
    rm -rf ../{{d}}
END"#;
    let calls = |folder| {
        ["rooted", "quoted", "exported", "continued", "any", "moved"].map(|name| format!("just {name} {folder}"))
    };
    let (losing, harmless) = (calls("drafts"), calls("dist"));
    assert_losses(
        setup,
        "loss-sweep",
        &losing.each_ref().map(String::as_str),
        &harmless.each_ref().map(String::as_str),
    );
}

#[test]
fn each_script_is_named_by_its_own_line() {
    let world =
        LivedIn::after(r#"put package.json '{"a": 1,\n"scripts": {\n"b": "rm -rf data",\n\n"a" : "rm -rf drafts"}}'"#);
    for (command, line) in [("npm run b", "package.json:3"), ("npm run a", "package.json:5")] {
        let reason = world.scanner().scan(command).reason;
        assert!(reason.contains(line), "{reason}");
    }
}

#[test]
fn a_recipe_runs_only_if_its_target_is_older_than_what_it_needs() {
    let setup = r"put Makefile 'old new: README.md\n\trm -rf drafts'; touch -t 200001010000 old; touch -t 200101010000 README.md; touch new";
    assert_losses(setup, "loss-sweep", &["make old", "make -B new"], &["make new"]);
}
