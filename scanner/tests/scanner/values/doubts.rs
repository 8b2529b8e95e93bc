//! Values that a filter may have dropped, and values too large to follow.

use shellsieve_scanner::Shell;

use super::assert_seen;

#[test]
fn what_a_filter_may_have_dropped_decides_nothing() {
    assert_seen(
        Shell::Bash,
        &[
            (r#"v=$(echo 1 | grep "$(./t)"); see $((v + 1))"#, "…"),
            (
                r#"v=$(echo a | grep "$(./t)"); [ -n "$v" ] || see empty; [ "$v" = a ] || see differs"#,
                "differs | empty",
            ),
            (r#"v=$(echo a | grep "$(./t)"); case $v in a) see a;; *) see other;; esac"#, "a | other"),
            (r#"set -- x $(printf 'a\nb\n' | grep "$(./t)") y; see "$@""#, "x,a,b,y | x,a,y | x,b,y | x,y"),
            (r#"see $(printf 'a\nb\n' | grep "$(./t)" | wc -l)"#, "…"),
            (r#"a=(p q); for i in $(echo 1 | grep "$(./t)"); do see "${a[$i]}"; done"#, " | p | q"),
            (
                r#"for v in $(echo 1 | grep "$(./t)"); do see $(($v + 1)); [[ $v =~ (1) ]]; see "x${BASH_REMATCH[1]}"; done"#,
                "x… | …",
            ),
            (r#"seq 40 | grep "$(./t)" | { read v; see "$v"; }"#, "…"),
            (r#"printf 'a\nb\n' | grep "$(./t)" | for i in 1; do read v; see "$v"; done"#, "a | b"),
        ],
    );
}

#[test]
fn past_a_size_only_the_shape_is_kept() {
    assert_seen(
        Shell::Bash,
        &[
            (r#"v=$(printf %3000s a); see "${v%a}" "${v/a/b}""#, "…,…"),
            (r#"v=$(printf %9000s a); see "$(expr "$v" : ' *\(a\)')""#, "…"),
            (r#"a=({1..1100}); see "${a[5]}""#, "…"),
            (
                r#"declare -A m=([a]=1 [b]=2 [c]=3 [d]=4 [e]=5 [f]=6 [g]=7); for v in "${m[@]}"; do break; done; see $v"#,
                " | 1 | 2 | 3 | 4 | 5 | 6 | 7",
            ),
            (r#"f() { ./t || f $(($1 + 1)) same; see "$2"; }; f 0 same"#, "same"),
        ],
    );
}

#[test]
fn rare_forms_of_common_things() {
    assert_seen(
        Shell::Bash,
        &[
            ("v=-3; see $((v - 1)) $((0 && v[1]))", "-4,0"),
            (r#"see "$(printf %.0d 0)x" "$(printf '%+d' "$(./t)")" "$(printf '%()T')""#, "…x,…,…"),
            (r#"a=(p q); r='a[1]'; declare -n s='a[0]'; see "${!r}" "$s" "${#a[@]}""#, "q,p,2"),
            (r#"declare -a v=a; see "${v[0]}""#, "a"),
            (r#"eval "see {$(./t)..c}""#, "…"),
            ("[ -d src || see failed", "failed"),
            ("cd -; see $PWD", "/project"),
            ("unset HOME; cd; see $PWD", "/project"),
            ("set -e; cd missing || see failed", "failed"),
            ("shopt -s extglob\nsee @(.env) @(none|.husky)", ".env,.husky"),
            (r#"f() { see a; }; unset -f "$(./t)"; f"#, "a"),
            ("v=a; v=b true; see $v; set -o posix; v=c read w < /dev/null; see $v", "a"),
            ("mkdir b; echo 'see a' > b/run; cd b; PATH=: run", "a"),
            ("set -a; export v=a; v=b; bash -c 'see $v'", "b"),
            ("./t || { declare -i v; }; ./t || declare -u v; v=a; see $v", "0 | …"),
            (r#"for i in 1 2; do d=$(mktemp -d); done; see "${d%/*}""#, "/tmp"),
            (r#"read v <<< "$RANDOM"$'\nb'; see "$v""#, "…"),
        ],
    );
    assert_seen(
        Shell::Zsh,
        &[
            ("see $((2#11)) $((02#11))", "3,…"),
            ("pushd src; pushd; see $PWD", "/project"),
            ("set -B; see {a,b}", "a,b"),
            ("v=ab; see ${(c)v}", "…"),
            (r#"a=(p q); b=(p); see ${a:|b}; c=(q "$(./t)"); see ${c:|b}"#, "q | …"),
            ("setopt extended_glob; see (#i)../PROJECT/notes.txt", "../project/notes.txt"),
        ],
    );
}
