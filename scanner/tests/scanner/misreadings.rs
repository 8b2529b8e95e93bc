//! Text that the parser, left to itself, reads differently from the shell.

use crate::{Scratch, assert_decisions};
use shellsieve_scanner::Decision::{Allow, Block};
use shellsieve_scanner::Shell;

/// Each shape runs what stands for its `@`.
fn assert_runs(shell: Shell, shapes: &[&str]) {
    let scratch = Scratch::new();
    for shape in shapes {
        let [harmful, harmless] = ["rm .git/config", "rm notes"].map(|command| shape.replace('@', command));
        assert_decisions(&scratch.scanner().with_shell(shell), &[(Block, &harmful), (Allow, &harmless)]);
    }
}

#[test]
fn the_braces_of_a_zsh_group_may_touch_its_words() {
    let shapes = [
        "{@}",
        "{@;}",
        "{ @}",
        "{v=1 @}>/dev/null",
        "f(){@}; f",
        "(){@}",
        "for a (b) {@}",
        "{true} always {@}",
        "echo $({@})",
        "case a in a) {true|@};; esac",
        "case $1 in b|{*) ;;\n{*) ;; *) @;; esac",
        "case a {a) @}",
        "{echo {a,b}}; @",
        "{echo '{'}; @",
        "{ a=1}; @; }",
        "{[[ a ]]}; @",
        "{:} always {env a=1}; @",
        "{:} always {case a in a) @;; esac}",
        "{foreach a (b)\n@\nend}",
    ];
    assert_runs(Shell::Zsh, &shapes);
}

#[test]
fn an_option_that_is_not_in_force_leaves_the_grammar_alone() {
    let options = ["setopt ignorebraces", "set -o ignoreclosebraces", "emulate sh", "unsetopt shortloops"];
    for option in options {
        assert_runs(Shell::Zsh, &[&format!("false && {option}\nfor set (b) {{ @ }}")]);
    }
}

#[test]
fn an_alias_leaves_the_text_after_it_alone() {
    let shapes = [
        "shopt -s expand_aliases; alias a='true or not'\na; @",
        "shopt -s expand_aliases; alias a=true\na; if a; then @; fi",
        "shopt -s expand_aliases; alias a=\na && { @; }",
    ];
    assert_runs(Shell::Bash, &shapes);
}

#[test]
fn blanks_and_lines_may_fall_wherever_the_shell_allows() {
    let shapes = [
        "{(@)}",
        "{>/dev/null @; }",
        "[[(a) && a<b ]]; @",
        "[[ a =~ ( a|b ) ]]; @",
        "for a\n  in b; do @; done",
        ": $#; for a # a\n\nin b; do @; done",
        "for a in b; { @; }",
        "for a in b\n{ { true; }; @\n} >/dev/null",
        "for ((;;)) { @; break; }",
        "for a in b; do { @; }; done",
    ];
    assert_runs(Shell::Bash, &shapes);
    assert_runs(Shell::Zsh, &shapes);
}
