//! Conditions that come out differently from shell to shell.

use crate::Scratch;
use shellsieve_scanner::{Decision, Shell};

#[test]
fn a_branch_is_ruled_out_only_where_this_shell_cannot_take_it() {
    let rows = [
        (Shell::Bash, "[ a = a x ||", "[ a = a ] ||"),
        (Shell::Bash, "[ -d a] ||", "[ a ] ||"),
        (Shell::Bash, "[[ é == ?? ]] &&", "[[ e == ?? ]] &&"),
        (Shell::Bash, "[[ -z $! ]] &&", "true & [[ -z $! ]] &&"),
        (Shell::Bash, "[[ -n $_ ]] &&", ": ''; [[ -n $_ ]] &&"),
        (Shell::Bash, "[[ -n $PS4 ]] &&", "[[ -n $PS5 ]] &&"),
        (Shell::Bash, "[[ -n $BASH_VERSION ]] &&", "[[ -n $ZSH_VERSION ]] &&"),
        (Shell::Zsh, "[[ -n $ZSH_VERSION ]] &&", "[[ -n $BASH_VERSION ]] &&"),
        (Shell::Zsh, "[[ -z $BASH$DIRSTACK ]] &&", "[[ -z $RANDOM ]] &&"),
        (Shell::Zsh, "[[ -z $EPOCHSECONDS ]] &&", "[[ -z $LINES ]] &&"),
        (Shell::Zsh, "[ -t ] ||", "[ -n ] ||"),
        (Shell::Zsh, "[[ a == [[=a=]] ]] ||", "[[ a == [a] ]] ||"),
        (Shell::Zsh, "f() { ! return 1; }; f &&", "f() { a && return 1; ! a; return 1; }; f &&"),
        (Shell::Posix, r#"[ -z "$RANDOM" ] &&"#, r#"[ -z "$PPID" ] &&"#),
    ];
    let scratch = Scratch::new();
    for (shell, open, closed) in rows {
        let scanner = scratch.scanner().with_shell(shell);
        let decide = |condition| scanner.scan(&format!("{condition} rm .git/config")).verdict;
        assert_ne!(decide(open), Decision::Allow, "{open}");
        assert_eq!(decide(closed), Decision::Allow, "{closed}");
    }
}
