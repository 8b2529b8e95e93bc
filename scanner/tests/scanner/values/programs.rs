//! What programs print, where the command goes on to use it.

use shellsieve_scanner::Shell;

use super::assert_seen;

#[test]
fn filters_are_followed_only_where_they_are_plain() {
    assert_seen(
        Shell::Bash,
        &[
            (r#"see "$(echo a,b | awk -F, '{print $2}')""#, "b"),
            (r#"see "$(echo axb | awk -Fx '{print $2}')""#, "…"),
            (r#"see "$(echo a | cat -n)""#, "…"),
            (r#"see "$(echo é,b | cut -d, -f1)""#, "é"),
            (r#"see "$(echo éb | cut -c2)""#, "…"),
            (r#"see "$(dirname "a/$(./t)")" "$(dirname "$(./t)/b")""#, "…,…"),
            (r#"see "$(expr $RANDOM + 1)" "$(expr ab : a)" "$(expr ab : 'a\(.\)')""#, "…,…,b"),
            (r#"see "$(expr "$(./t)" : '\(.\)')""#, "…"),
            (r#"see "$(printf 'a\nb\n' | paste -sd,)""#, "a,b"),
            (r#"see "$(printf 'a\nb\nc\n' | paste -sd,:)""#, "…"),
            (r#"see "$(realpath --relative-to=src src)" "$(realpath --relative-to="$(./t)" src)""#, ".,…"),
            (r#"see "$(seq -w 2)""#, "1\n2"),
            ("see $(seq -1 1)", "-1,0,1"),
            (r#"see "$(seq 0.5 1)""#, " | …"),
            (r#"see "$(echo abc | wc -c)" "$(echo a b | wc -w)" "$(wc -l < notes.txt)""#, "4,2,…"),
            (r#"see "$(echo ab | tr a é)" "$(echo ab | tr a-b c-d)""#, "…,cd"),
            (r#"see "$(echo ab | sed s/a/b/2)" "$(echo ab | sed 's/a/$/')" "$(echo ab | sed 's/a/\n/')""#, "…,…,…"),
            (r#"see "$(echo ab | sed -E 's/a|ab/c/')" "$(echo ab | sed 's/\(a\)/[\1/')""#, "…,[ab"),
            (
                r#"see "$(echo 'a b' | sed 's/\<b/c/')" "$(echo a1 | sed 's/[[:digit:]]/c/')" "$(echo a+ | sed 's/a+/c/')""#,
                "a c,ac,c",
            ),
            (r#"see "$(echo é | sed -n /é/p)" "$(echo a | sed -n //p)""#, "…,…"),
            (r#"see "$(date -I)" "$(date +%-d.%2y)""#, "…-…-…,….…"),
            (r#"see "$(stat -c %s notes.txt)/a" "$(type -t ls)/a""#, "…/a,…/a"),
            ("touch build/.a; see $(ls -A build); see $(ls build)", " | .a | .a,settings.json | settings.json"),
        ],
    );
}
