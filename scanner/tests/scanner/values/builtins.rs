//! What the builtins that declare, format, read and move make of their operands.

use shellsieve_scanner::Shell;

use super::assert_seen;

#[test]
fn printf_pads_cuts_and_quotes() {
    assert_seen(
        Shell::Bash,
        &[
            (r#"see "$(printf %.0f 1.5)" "$(printf %.2f 1)" "$(printf %g 1)""#, "…,….…,…"),
            (r#"see "$(printf '%(%Y-%m)T' 0)""#, "…-…"),
            (r#"see "$(printf %q a/b)" "$(printf %q 'a b')" "$(printf %q '')""#, r"a/b,a\ b,''"),
            (r#"v=$(printf %q $'a\tb'); eval "see $v""#, "a\tb"),
            (r#"see "$(printf '%05s|%-05d|%05.2d|%0d' a 1 1 7)""#, "    a|1    |   01|7"),
            (r#"see "$(printf %.1s é)""#, "…"),
            (r#"see "$(printf %.1b 'a\tb')""#, "…"),
            (r#"see "$(printf '%*s' "$(./t)" a)""#, "……"),
            (r#"see "$(printf '%*d' "$(./t)" 1)""#, "……"),
            (r#"see "$(printf '%*s' 3 a)" "$(printf '%-*s' 3 a)" "$(printf '%.*s' 1 ab)""#, "  a,a  ,a"),
            (r#"see "$(printf '%*s' 010 a)""#, "……"),
            (r#"see "$(printf a%.0d 0)" "$(printf a%.0d 3)""#, "a…,a3"),
            (r#"see "$(printf a%#x 10)""#, "a…"),
            (r#"see "$(printf 'a%n' v)""#, "a"),
            ("v=a; printf 'b%n' v; see $v", "a | …"),
            (r#"see "$(printf a%)""#, "…"),
            (r#"see "$(printf a b c)""#, "a"),
            (r#"see "x$(printf %c '')""#, "x"),
            (r#"see "x$(printf)""#, "x"),
            (r#"see "$(echo -x a)" "$(echo - a)""#, "-x a,- a"),
            (r#"shopt -s xpg_echo; see "$(echo 'a\x41')" "$(echo b)""#, r"aA,b | a\x41,b"),
        ],
    );
    assert_seen(
        Shell::Zsh,
        &[(r#"see "$(print -f '%s-' a b)""#, "a-b-"), (r#"see "$(echo 'a\x41')" "$(/bin/echo 'a\x41')""#, r"aA,a\x41")],
    );
}

#[test]
fn read_splits_and_counts() {
    assert_seen(
        Shell::Bash,
        &[
            ("read -N 2 v <<< abc; see $v", "…"),
            ("read -n 2 v <<< abc; read w <<< abc; see $v $w", "ab,abc"),
            (r#"read -n 1 v <<< "a$(./t)"; see "$v""#, "…"),
            (r#"read -a l <<< "a $(./t)"; see "${l[1]}""#, "…"),
            (r#"read -a l <<< 'a\ b c'; see "${l[1]}""#, "…"),
            (r#"read v w <<< "a $(./t)"; see "$v" "$w""#, "…,…"),
            (r#"IFS=$(./t) read v w <<< 'a b'; see "$v""#, "…"),
            (r#"read v w <<< 'a b\ '; see "$v" "$w""#, "a,…"),
            (r#"read v w <<< $'a\\ b\\\nc d'; see "$v""#, "…"),
            (r#"IFS=: read v w <<< a:b:; see "$v" "$w""#, "a,b"),
            (r#"{ read v; read w; } <<< "$RANDOM"$'\nb'; see "$w""#, "b"),
            (r#"mapfile -t -s 1 l <<< "a"$'\n'"$(./t)"; see "${l[0]}""#, "a | …"),
            ("getopts a: o && see entered; see after", "after"),
            (r#"set -- x; getopts; see "$1""#, "x"),
            (r#"set -- -b c; getopts "$(./t)" o; see "$OPTARG""#, "c"),
            (r#"set -- "$(./t)" c; getopts a: o; see "$OPTARG""#, "c | …"),
        ],
    );
    assert_seen(
        Shell::Zsh,
        &[(r#"IFS=: read v w <<< a:b:; see "$v" "$w""#, "a,b:"), ("read -k 1 -u 0 v <<< ab; see $v", " | …")],
    );
}

#[test]
fn declare_and_unset_reach_the_right_variable() {
    assert_seen(
        Shell::Bash,
        &[
            ("export v=a; declare +x v; bash -c 'see x$v'", "x"),
            ("declare -u v; declare +l v; v=a; see $v", "A"),
            ("declare -u v; declare +u v; v=a; see $v", "a"),
            ("v=a; declare +n v; see $v", "a"),
            (r#"v=(a b); declare v='(c d)'; see "${v[1]}""#, "d"),
            (r#"declare -a v='(c d'; see "$v""#, "(c d"),
            (r#"declare -a 'v[1]=(c d)'; see "${v[1]}""#, "d"),
            (r#"v=a; declare -n r=v; unset -n r; see "$v" "x$r""#, "a,x"),
            (r#"v=a; declare -n r=v; unset r; see "x$v""#, "x"),
            (r#"v=a; unset -n v; see "x$v""#, "x | xa"),
            (r#"v=(a b); unset 'v[@]'; see "x${v[1]}""#, "x"),
            (r#"declare -A v=([a]=b); unset 'v[@]'; see "${v[a]}""#, "b"),
            (r#"v1=a w=b; unset "v$RANDOM"; see "x$v1" $w"#, "xa,b | x…,b"),
            (r#"v1=a w=b; declare "v$RANDOM"; see "$v1" $w"#, "a,b | …,b"),
            (r#"v=a; declare "$(./t)"; see "$v""#, "a | …"),
            ("shopt -s localvar_inherit; v=a; f() { local v; see x$v; }; f", "x | xa"),
            ("./t && shopt -s localvar_inherit; v=a; f() { local v; see x$v; }; f", "x | xa"),
            ("./t || shopt -s localvar_inherit; v=a; f() { local v; see x$v; }; f", "x | xa"),
            ("export v=a; f() { local v=b; bash -c 'see x$v'; }; f", "x | xb"),
            ("f() { see a; }; declare -rf f; f() { see b; }; f", "a | b"),
            ("f() { see a; }; declare -fx f; bash -c f", "a"),
            ("readonly v=a; unset v; see x$v", "x | xa"),
            ("./t || readonly v=a; v=b; see $v", "a | b"),
            ("g() { local v=c; unset v; see x$v; }; f() { local v=b; g; }; v=a; f", "x"),
        ],
    );
    assert_seen(Shell::Zsh, &[("typeset -L 2 v=abc; see $v", "…"), ("local v=a; see $v", "a")]);
}

#[test]
fn the_directory_stack_turns() {
    assert_seen(
        Shell::Bash,
        &[
            ("pushd src; pushd ../build; pushd; see $PWD", "/project/src"),
            ("pushd || see failed", "failed"),
            ("cd src; cd ../build; pushd -; see $PWD", "/project/src"),
            ("pushd -- src; see $PWD", "/project/src"),
            ("pushd -n src; popd; see $PWD", "/project/src"),
            ("pushd src; pushd +5; see $PWD", "/project | /project/src"),
            ("pushd -x src y; see $PWD", "/project | …"),
            ("pushd src; pushd ../build; popd +1; popd; see $PWD", "/project"),
            ("pushd src; popd +0; see $PWD", "/project | /project/src"),
            ("pushd src; popd +4; see $PWD", "/project | /project/src"),
            ("pushd src; popd -n; see $PWD", "/project | /project/src"),
            ("pushd src; dirs -c; pushd; see $PWD", "/project | /project/src"),
            ("cd src build; see $PWD", "/project | /project/src"),
            (r#"cd tobuild; see "$(pwd)" "$(/bin/pwd)""#, "/project/tobuild,/project/build"),
            ("shopt -s cdable_vars; src=build; cd src; see $PWD", "/project/src"),
            ("./t || shopt -s cdable_vars; v=src; cd v && see $PWD", "/project/src"),
            ("./t || set -P; cd tobuild; see $PWD", "/project/build | /project/tobuild"),
        ],
    );
    assert_seen(
        Shell::Zsh,
        &[
            ("pushd; see $PWD", "/home | /project"),
            ("pushd -q src; see $PWD", "/project/src"),
            ("pushd src; pushd ../build; popd +1; see $OLDPWD", "/project/build"),
            ("cd -P tobuild; see $PWD", "/project/build"),
            ("set -N; cd src; popd; see $PWD", "/project | /project/src"),
        ],
    );
}

#[test]
fn options_change_what_words_become() {
    assert_seen(
        Shell::Bash,
        &[
            ("set +B; see {a,b}", "a,b | {a,b}"),
            ("./t && set +B; see {a,b}", "a,b | {a,b}"),
            ("./t || set +B; see {a,b}", "a,b | {a,b}"),
            ("./t || set -f; see n*.txt", "n*.txt | notes.txt"),
            ("set -f; ./t || set +f; see n*.txt", "n*.txt | notes.txt"),
            ("set -u; ./t || set +u; see x$u", "x"),
            ("./t || shopt -s nullglob; see a none*", "a | a,none*"),
            ("./t || shopt -s globstar; see **/n*.txt", "notes.txt"),
            ("./t || set -a; v=a; bash -c 'see x$v'", "x | xa"),
            (r#"./t || shopt -s xpg_echo; see "$(echo 'a\x41')""#, r"aA | a\x41"),
            (r#"./t && shopt -s xpg_echo; see "$(echo 'a\x41')""#, r"aA | a\x41"),
            ("shopt nullglob; see a none*", "a,none*"),
            (r#"shopt -s nocasematch; v=Ab; see "${v/a/x}""#, "…"),
            (r#"shopt -s nocasematch; v=A.b; see "${v/./x}""#, "Axb"),
        ],
    );
    assert_seen(
        Shell::Zsh,
        &[
            ("set -f; see n*.txt", "notes.txt"),
            ("setopt sh_word_split; see ${u:-a b}", "a,b"),
            ("see ${u:-a b}", "a b"),
            ("./t || setopt extended_glob; see src/^x", "src/main.py"),
            ("setopt extended_glob; see src/ma#in.py", "src/main.py"),
            ("setopt extended_glob; see (#i)./NOTES.TXT", "./notes.txt"),
        ],
    );
}

#[test]
fn builtins_that_run_others() {
    assert_seen(
        Shell::Bash,
        &[
            (r#"see "$(jobs -p)""#, "…"),
            ("jobs -x see a", "a"),
            ("command -V see > /dev/null; command see a", "a"),
            ("source; see a", "a"),
            ("return; see a", "a"),
            (r#"hash -p /bin/echo other; see "$(other a)""#, "a"),
            (r#"BASH_CMDS[other]=/bin/echo; see "$(other a)""#, "a"),
            (r#"compgen -V l -W 'a b' a; see "${l[0]}""#, "…"),
            (r#"[ -z "$(basename "$(./t)")" ] && see empty"#, "empty"),
            (r#"[ a = "$(./t)" ] || see differs"#, "differs"),
        ],
    );
    assert_seen(
        Shell::Zsh,
        &[("v=a; command typeset v=b; see $v", "a | b"), (r#"command see a; see "$(command echo b)""#, "a | b")],
    );
}
