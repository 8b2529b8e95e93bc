//! Expansions whose operands, bounds or subscripts are only partly known.

use shellsieve_scanner::Shell;

use super::assert_seen;

#[test]
fn arithmetic_stops_where_a_shell_would() {
    assert_seen(
        Shell::Bash,
        &[
            ("see $((1 && 0)) $((0 || 2)) $((0 || 0)) $((0 && 1 / 0)) $((1 || 1 / 0))", "0,1,0,0,1"),
            ("v=; w=-3; see $((v + 1)) $((w * 2))", "1,-6"),
            ("v=1; see $((v += (v = 5)))", "…"),
            ("see $((37#a))", "…"),
            ("see $((36#z)) $((2#11))", "35,3"),
            ("a=(1 2); i=0; see $((0 && a[i++])) $i", "…,0 | …,…"),
            ("v=1; : $((v == 2)); : $(($(./t) == v)); see $v", "1"),
        ],
    );
    assert_seen(Shell::Zsh, &[("a=(1 2); see $((a[1]))", "…"), ("a=(1 2); see $((a))", "…")]);
}

#[test]
fn braces_with_odd_ends() {
    assert_seen(
        Shell::Bash,
        &[
            ("see a} {b,c}}", "a},b},c}"),
            ("v=2; see {1..$v} {a..3}", "{1..2},{a..3}"),
            ("see {8..010}", "008,009,010"),
            (r#"eval "see {1..$RANDOM}""#, "…"),
            ("v1=a v2=b; see $v{1,2} ${v}{1,2}", "a,b,1,2"),
            ("see {1..70}x {a,b}{1..2}", "…x,a1,a2,b1,b2"),
        ],
    );
}

#[test]
fn tildes_name_homes() {
    assert_seen(
        Shell::Bash,
        &[
            (r#"v=a; see ~$v ~"" ~.a/b"#, "~a,~,~.a/b"),
            ("v=a:~$u; see $v", "a:~"),
            ("v=a:~/$u; see $v", "a:/home/"),
            ("see ~daemon/a", "/usr/sbin/a"),
            ("pushd src; see ~1", "…"),
        ],
    );
}

#[test]
fn slices_and_keys_of_what_is_partly_known() {
    assert_seen(
        Shell::Bash,
        &[
            (r#"a=(p q r); see "${a[@]:$RANDOM}""#, " | p | p,q,r | q | r"),
            (r#"a=(p $(./t)); see "${a[@]:1}""#, "…"),
            (r#"a=(p q); see x "${a[@]: -5}""#, "x"),
            (r#"a=(p $(./t)); see "${!a[@]}" ${#a[@]}"#, "…,…"),
            (r#"declare -A m; m[$(./t)]=a; see "${!m[@]}""#, "…"),
            (r#"declare -A m=([a]=1 [b]=2 [c]=3); see "${m[@]}""#, "1,2,3 | 1,3,2 | 2,1,3 | 2,3,1 | 3,1,2 | 3,2,1"),
            (r#"declare -A m=(a $(./t)); see "${m[a]}""#, "a | …"),
            (r#"declare -A m=([a]=1 [b]=2); k=@; see "${m[$k]}""#, " | 1 | 2"),
            (r#"a=('' ''); see x"${a[@]:-d}" x"${a[@]-d}""#, "x,,x, | xd,x,"),
            ("a=('' b); see ${a[@]} c", "b,c"),
            (r#"v=$RANDOM; see "x${v:1}""#, "x | x…"),
            (r#"v=$RANDOM; see "x${v:0:2}""#, "x…"),
            (r#"v=abc; see "x${v::2}""#, "xab"),
            (r#"v=ab; see "x${v:$RANDOM}""#, "x | xab | xb"),
            (r#"v=ab; see "x${v:$RANDOM:1}""#, "x…"),
            (r#"v=$(printf %65s a); see "x${v:$RANDOM}""#, "x…"),
            (r#"v=a$RANDOM; see "${v:0:-1}""#, "…"),
            (r#"v=a$RANDOM; see "${v%?}" "${v%x}""#, "…,a…"),
            (r#"v=aé; see "${v%[[:alpha:]]}""#, "…"),
            (r#"v=ab; see "${v%[[:alpha:]]}" "${v/?/x}" "${v//?/x}""#, "a,xb,xx"),
            (r#"a=(p q); declare -n r='a[1]'; see "$r""#, "q"),
            (r#"a=(p q); r='a[@]'; see "${!r}""#, "p,q"),
            (r#"a=(p q); declare -n r; for r in a; do see "${r[1]}"; done"#, "q"),
            (r#"v=a; see "${!u$(./t)}" b"#, "…,b"),
            (r#"r=$(./t); see "${!r:+a}""#, "…"),
            ("IFS=$(./t); v='a b'; see $v", "…"),
            (r#"a=(1); a[$RANDOM]+=b; see "${a[0]}""#, "1 | 1b | b"),
            (r#"declare 'a[1==1]=b'; see "${a[1]}""#, "b"),
            (r"v=$(printf 'a\0b'); see $v", "ab"),
            (r#"see "$SHELL""#, "/bin/bash"),
            (r#"OPTIND=$(./t); see "$OPTIND""#, "…"),
        ],
    );
    assert_seen(
        Shell::Zsh,
        &[
            ("a=(p q); see ${a:#$(./t)}", " | p | p,q | q"),
            ("a=(p $(./t)); see ${a:#p}", " | …"),
            ("a=(p q); see ${a:#(p)}", " | p | p,q | q"),
            ("a=(p q); b=(p $(./t)); see ${a:|b}", "p,q"),
            ("a=(p q); b=(p); see ${a:|b} ${a:*b}", "q,p"),
            ("v=ab; see ${(M)v#a}", "…"),
            (r#"a=(p q); see "${a[*]}" "${a[@]}""#, "p q,p,q"),
            ("typeset -A m=(a b); see ${m[(r)b]}", "b"),
            ("v=a; see ${(l:3:)v}", "…"),
            ("v=ab; see ${v/a/&&}", "&&b"),
            (r"v=$(printf 'a\0b'); see ${#v}", "3"),
            ("argv[1]=a; see $1", "a"),
        ],
    );
}

#[test]
fn conditions_are_decided_only_on_known_text() {
    assert_seen(
        Shell::Bash,
        &[
            (r#"case a in "$(./t)") see 1;; *) see 2;; esac"#, "1 | 2"),
            ("case a in [[.a.]]) see 1;; *) see 2;; esac", "1 | 2"),
            ("case a in [aé]) see 1;; *) see 2;; esac", "1 | 2"),
            (r#"[[ -n a && ab =~ a(.) ]]; see "x${BASH_REMATCH[1]}""#, "xb"),
            (r#"[[ é =~ (é) ]]; see "${BASH_REMATCH[1]}""#, "…"),
            (r#"[[ $'a\nb' =~ (a.*) ]]; see "${BASH_REMATCH[1]}""#, "…"),
            (r#"[[ a1 =~ ([[:digit:]]) ]]; see "${BASH_REMATCH[1]}""#, "1"),
            ("shopt -s extglob\ncase b in @(a|@(b|c))) see 1;; *) see 2;; esac", "1 | 2"),
            (r#"v=']-a'; see "${v//[]]/x}" "${v//[a-]/x}""#, "x-a,]xx"),
            ("shopt -s extglob\nv='a|b)'; see \"${v#@(a\\|b|@(c|d))}\"", ")"),
            ("i=0; while [ $i != 2 ]; do see $i; i=$((i + 1)); done", "0 | 1"),
            ("v=a; while :; do see $v; ./t && break; done", "a"),
            ("f() { see $1; [ $1 = 0 ] || f $(($1 - 1)); }; f 1", "0 | 1"),
            ("f() { ./t || f a$1; see $1; }; f b", "aab | ab | b | …"),
        ],
    );
}
