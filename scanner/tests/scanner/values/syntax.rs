//! Odd spellings that the shells accept.

use shellsieve_scanner::Shell;

use super::assert_seen;

#[test]
fn here_documents_in_odd_places() {
    assert_seen(
        Shell::Bash,
        &[
            ("see \"$(cat << \tE\na\nE\n)\"", "a"),
            ("v=a; see \"$(cat <<\\\nE\n$v\nE\n)\"", "a"),
            ("v=a; see \"$(cat <<E\\\nF\n$v\nEF\n)\"", "a"),
            ("v=a; see \"$(cat <<$'E'\n$v\nE\n)\"", "$v"),
            ("see \"$(cat <<E\na\nE)\"", "a"),
            ("see \"$(cat <<E\n\\$a \\\" \\\\\nE\n)\"", r#"$a \" \"#),
            ("see \"$(cat <<''\na\n\n)\"", "a"),
        ],
    );
}

#[test]
fn words_end_where_bash_ends_them() {
    assert_seen(
        Shell::Bash,
        &[
            ("_v=ab; set -- a b; r=_v; see ${#_v} ${#@} ${#*} ${!r} ${!_v*}", "2,2,2,ab,_v"),
            (r#"a=(p q); see "${!a[*]}""#, "0 1"),
            ("v=a/b/c; see ${v////-}", "a-b-c"),
            (r#"v=a; see "${v}_b" $v"_b" "$v"_c"#, "a_b,a_b,a_c"),
            (r#"see $"a" ">(b)""#, "a,>(b)"),
            (r#"see $'a\0101' "$(echo -e 'a\0101\"')" "$(echo -e 'a\')""#, "a1,aA\\\",a\\"),
            ("see \"`echo \\\"a\\\" \\x b\\\nc`\"", "a x bc"),
            ("see \"${u:-\\a\\$\\\nb}\"", r"\a$b"),
            ("( (see a) ); ((see b); (see c))", "a | b | c"),
            ("!(false) && see a", "a"),
            (r#"[[ ( a == a ) && -v u || -n "$(see b)" ]]"#, "b"),
            (r#"[[ 'a b' =~ (a b)\.?$ ]]; see =~ "${BASH_REMATCH[1]}""#, "=~,…"),
            ("shopt -s extglob\nsee @(notes\\.txt|a b)", "notes.txt"),
            ("! true && see a; true > /dev/null && see b", "b"),
            ("a=(\np\nq); see ${a[1]}", "q"),
            ("see a[1] b[2]+", "a[1],b[2]+"),
            ("time ! time see a", "a"),
        ],
    );
}

#[test]
fn words_end_where_zsh_ends_them() {
    assert_seen(
        Shell::Zsh,
        &[
            ("see foreach end; see if", "foreach,end | if"),
            ("for a in p; do done; see a", "a"),
            ("foreach a (p q) see $a; end", "p | q"),
            ("repeat 1 see a", "a"),
            ("see {a}b a}b", "{a}b,a}b"),
            (r#"see $"a""#, "$a"),
            ("v=ab; see ${${v}#a} ${$(echo c)#d}", "b,c"),
        ],
    );
}

#[test]
fn the_posix_reader_follows_signs_and_negation() {
    assert_seen(
        Shell::Posix,
        &[
            ("! false && see a; ! true && see b", "a"),
            (r#"v=a; export "w=$v" x; see $w"#, "a"),
            (r#"see \$'a' "\\"$'b'"#, r"$a,\$b | $a,\b"),
        ],
    );
}
