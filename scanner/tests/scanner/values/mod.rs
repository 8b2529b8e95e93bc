//! The values that the evaluator gives to words: no fewer than a shell could, and no more than it has to.

mod builtins;
mod doubts;
mod expansions;
mod programs;
mod syntax;

use std::collections::BTreeSet;

use shellsieve_scanner::Shell;

use crate::Scratch;

/// Each row is a script, and every list of words that `see` may get in it. `./t` may fail, and prints anything.
#[track_caller]
fn assert_seen(shell: Shell, rows: &[(&str, &str)]) {
    let scratch = Scratch::new();
    let scanner = scratch.scanner().with_shell(shell);
    let wrong = rows.iter().filter_map(|(script, expected)| {
        let steps = scanner.explain(script, ".").steps;
        let seen = steps.iter().filter_map(|step| Some(step.arguments.strip_prefix(&["see".to_owned()])?.join(",")));
        let seen = Vec::from_iter(seen.collect::<BTreeSet<_>>()).join(" | ").replace(scratch.top.to_str().unwrap(), "");
        (seen != *expected).then(|| format!("{script:?} should give {expected:?}, and gives {seen:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn parameters() {
    let rows = [
        ("v=abc; e=; see ${v:-x} ${e:-x} ${e-x} ${u-y} ${v:+z} ${e:+z} ${e+w} ${u+w}", "abc,x,y,z,w"),
        ("see ${u:=x} $u; see ${#u}", "1 | x,x"),
        ("v=$(./t); see ${v:-x}", "x | …"),
        ("v=$(basename \"$(./t)\"); see ${v:-x}", "x | …"),
        ("v=a$(./t); see \"${v:-x}\"", "a…"),
        ("v=abé\u{fdd1}; [[ ${v:1} =~ ^b(.*)$ ]]; [ \"$v\" = \"ab${BASH_REMATCH[1]}\" ] || see differs", ""),
        ("CDPATH=/usr; cd .; see $PWD", "/project"),
        ("v=a.b.c; see ${v%.*} ${v%%.*} ${v#*.} ${v##*.} ${v%x}", "a.b,a,b.c,c,a.b.c"),
        ("v=aba; see ${v/a/x} ${v//a/x} ${v/#a/x} ${v/%a/x} ${v/b} ${v/#b/x}", "xba,xbx,xba,abx,aa,aba"),
        ("v=abcdef; see ${v:2} ${v:1:2} ${v: -2} ${v:1:-2} x${v:9} x${v: -9}", "cdef,bc,ef,bcd,x,x"),
        ("v=ab; w=CD; see ${v^} ${v^^} ${w,} ${w,,} ${v@U} ${v@u} ${w@L} ${v@Q}", "Ab,AB,cD,cd,AB,Ab,cd,'ab'"),
        ("v='a\\x41'; see ${v@E}", "aA"),
        ("v=x; r=v; a=(p q); s='a[1]'; see ${!r} ${!s}", "x,q"),
        ("qa=1 qb=2; see ${!q@}", "qa,qb"),
        ("v=$(./t)/name; see \"${v##*/}\"", "name"),
        ("set -- a 'b c' d; see $# \"$2\" \"${@:2}\"; IFS=-; see \"$*\"", "3,b c,b c,d | a-b c-d"),
        ("set -- a b c; shift 2; see $@; shift 5 || see failed", "c | failed"),
        ("true a b; see $_", "b"),
        ("if ./t; then true a; else true b; fi; see $_", "…"),
        ("v='a::b'; IFS=:; see $v", "a,,b"),
        ("v=' a  b '; see $v x${v}y", "a,b,x,a,b,y"),
        ("see ~ ~/a ~+ a=~/b '~'", "/home,/home/a,/project,a=/home/b,~"),
        ("set --; a=(); see \"$@\" \"${a[@]}\" x \"$*\" y", "x,,y"),
        ("./t && source ./missing.sh; see x$u", "x…"),
        ("source /opt/missing.sh; source /opt/missing.sh; see x$u", "x"),
        (": > /no/f; v=a; { v=b; } < /no/f; see $v", "a | b"),
        ("./t; source /usr/missing.sh; see x$u", "x…"),
        ("./t; source /missing/a.sh; see x$u", "x"),
        ("mkdir /missing; ./t; source /missing/a.sh; see x$u", "x…"),
        ("tar -xf a.tar -C /opt; source /opt/missing.sh; see x$u", "x…"),
        ("export -n HOME; v=a; export w=b; bash -c 'see x$HOME y$v $w'", "x,y,b | x/home,y,b"),
        ("./t && shopt -s dotglob; see *husky", ".husky"),
        ("./t && shopt -s nocaseglob; see NOTES.*", "notes.txt"),
        (
            "v=a; see \"$v\">/dev/null; see $(echo b)<notes.txt; see c 2>&1; see d2>&1; see e {fd}>&1",
            "a | b | c | d2 | e",
        ),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn arrays_and_attributes() {
    let rows = [
        ("a=(x y); a+=(z); a[5]=w; see ${a[@]} ${#a[@]} ${!a[@]} ${a[-1]} $a", "x,y,z,w,4,0,1,2,5,w,x"),
        ("a=(x y z); unset 'a[1]'; a[0]+=1; a=$a.; see ${a[@]} ${a[@]:1}", "x1.,z,z"),
        ("a=([2]=x y [0]=z); see ${a[@]} ${a[3]}", "z,x,y,y"),
        ("a=(x y); see ${a[$(./t)]}", " | x | y"),
        ("declare -A m=([k]=x [j]=y); m[k]+=z; see ${m[k]} ${m[j]} x${m[none]}", "xz,y,x"),
        ("declare -l l=AB; declare -u u=ab; declare -i i=1+1; see $l $u $i", "ab,AB,2"),
        ("declare -n r=v; r=x; see $v; unset r; see y$v", "x | y"),
        ("readonly v=a; v=b; see $v", "a | b"),
        ("v=a; f() { local v; see x$v; v=b; g; }; g() { see $v; }; f; see $v", "a | b | x"),
        ("f() { declare -g v=a; export w=b; declare x=c; }; f; see $v $w $x", "a,b"),
        ("v=a; v=b true; see $v; v=c eval 'see $v'", "a | c"),
        ("v=a; export w=b; sh -c 'see $v $w'; x=c bash -c 'see $x $0 $1' p q", "b | c,p,q"),
        ("export v=a; export -n v; w=b; export w; env -u w bash -c 'see x$v$w'; env -i bash -c 'see y$w'", "x | y"),
        ("set -a; v=a; bash -c 'see x$v'", "x | xa"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn arithmetic_braces_and_globs() {
    let rows = [
        ("i=3; j=i; see $((i * (j + 1) - 10 / 5 % 4)) $((-i)) $((u)) $((0x10)) $((010))", "10,-3,0,16,8"),
        ("i=1; j=1; k=1; l=1; : $((i++)) $((j += 1)) $((k == 1)) $((--l)); see $i $j $k $l", "2,2,1,0"),
        ("see {a,b}{1,2} {a,{b,c}} {x} {3..1} {01..03..2} {a..c} {1..99}", "a1,a2,b1,b2,a,b,c,{x},3,2,1,01,03,a,b,c,…"),
        ("va=1; v=2; see $v{a,.} ${v}{a,b}", "1,2.,2a,2b"),
        ("see *.csv s?c/* '*.csv' none* b*/", "data.csv,src/main.py,*.csv,none*,build/"),
        ("see *husky .hus*; shopt -s dotglob; see *husky", "*husky,.husky | .husky"),
        ("shopt -s globstar nocaseglob; see **/MAIN.p?", "src/main.py"),
        ("echo > new.c; see *.c", "new.c"),
        ("see .cursor/h*.json .cursor/x*.json", "/project/.cursor/hooks.json,.cursor/h*.json,.cursor/x*.json"),
        ("see \"$(./t)\"/a*.c", "…/a….c"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn known_numbers_are_followed_exactly() {
    let rows = [
        (
            "see $((2**3**2)) $((-2**2)) $((1<<4|3&2^8)) $((!0+~1)) $((0?2:0?4:5)) $((-7%3)) $((2#101))",
            "512,4,26,-1,5,-1,5",
        ),
        ("x=y; y=z+1; z=2; see $((x*2)) $((0&&(z=5))) $((z++, z*=2)) $z", "6,0,6,6"),
        ("a=(1 2); see $((a[0]+a[1])) $((a[a[1]-1]++)) ${a[@]}", "3,2,1,3"),
        ("see $((9223372036854775807+1)) $((1/0))", "…,…"),
        ("for ((i = 3, j = 0; i; i--, j += 2)); do ((j == 2)) && continue; see $i$j; done; see e$i", "14 | 30 | e0"),
        ("i=0; until [[ $i -ge 2 || ! -n a ]]; do see $i; let i++; done", "0 | 1"),
        ("declare -i n=5; n+=3; n=n*2; see $n; declare +i n; n+=1; see $n", "16 | 161"),
        ("see $(printf '%04d %+d %.3d %x %o %05d %d %i' 1 2 5 255 8 -7 0x10 \"'a\")", "0001,+2,005,ff,10,-0007,16,97"),
        ("see \"$(printf '%*d|%-*s|%ld|%b%s' 3 1 3 a 4 'a\\cb' c)\"", "  1|a  |4|a"),
        ("see $(seq -w 8 10) $(seq 3 -1 2) $(seq 3 1) {1..1000..400} $(expr 7 / 2)", "08,09,10,3,2,1,401,801,3"),
        ("see $(seq 9 | wc -l) $(wc -w <<< 'a b') $(./t | wc -l)", "9,2,…"),
        ("a=({1..100}); see ${a[5]} ${#a[@]}", "…,…"),
        ("n=$RANDOM; see \"${n%5}\" \"${n%.*}\"; RANDOM=1; see x$RANDOM", "x1 | x… | …,…"),
    ];
    assert_seen(Shell::Bash, &rows);
    assert_seen(Shell::Zsh, &[("see $((010)) $((1<<2+1)) $((2*3))", "…,…,6")]);
    assert_seen(Shell::Posix, &[("i=1; see $((010)) $((i+=1)); see $((++i))", "8,2 | …")]);
}

#[test]
fn associative_arrays() {
    let rows = [
        (r#"declare -A m; m['k']=a; m["k"]+=b; see "${m[k]}" "${m['k']}" "${m["k"]}""#, "ab,ab,ab"),
        ("declare -A m=(['a b']=x); m+=(['a b']+=y [j]=z); see \"${m[a b]}\" ${m[j]}", "xy,z"),
        ("declare -A m=([a]=1 [b]=2); see ${!m[@]}; see ${m[@]}", "1,2 | 2,1 | a,b | b,a"),
        ("declare -A m; : ${m[k]:=v}; declare 'm[k]+=w'; ((m[n] += 2)); see ${m[k]} ${m[n]}", "vw,2"),
        ("declare -A m='([k]=v)'; see ${m[k]} a${m[j]}; k=k; unset 'm[$k]'; see b${m[k]}", "b | v,a"),
        ("declare -Ai m; m[k]=1+1; m[k]+=3; see ${m[k]}", "5"),
        ("declare -A m=([j]=1); k=\"it's \\$x\"; x=j; m[$k]=2; see ${m[j]} ${m[$k]}", "1,2"),
        ("declare -A m=([ab]=1); m['a\"b']=2; see ${m[ab]}", "1 | 2"),
        ("./t && declare -A m; m[a]=1; m[b]=2; see x${m[a]}", "x | x1 | x2"),
        ("a=([5]=x [1]=y z); see ${!a[@]} ${a[@]:2:1} ${a[@]: -1}", "1,2,5,z,x"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn a_character_is_a_byte_unless_the_locale_says_otherwise() {
    let rows = [
        ("LANG=C.UTF-8; v=éa; see ${v#?} ${v:1} ${#v} ${v//[aé]/x} ${v^}", "a,a,2,xx,Éa"),
        ("v=éa; see ${v#?}", r"\xa9a | a"),
        ("v=a^\u{FDD1}.b; see ${v##*^} ${v/[ab]}", "\\xef\\xb7\\x91.b,^\\xef\\xb7\\x91.b"),
        ("see $(echo a,é,b | cut -d, -f2)", "é"),
        ("v=xéa; see ${v:1} ${v//[xa]}", "éa,é"),
        ("[[ to:é =~ ^to:(.*)$ ]]; see ${BASH_REMATCH[1]}; [[ é =~ ^(.) ]]; see x${BASH_REMATCH[1]}", "x… | é"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn references() {
    let rows = [
        ("declare -n r=v; v=a; see ${!r} $r; declare +n r; see $r", "v | v,a"),
        ("a=(x y); declare -n r='a[1]' all='a[@]'; r+=z; see \"$all\"", "x,yz"),
        ("declare -A m; declare -n r=m; r[k]=v; see ${m[k]} ${!r[@]}", "v,k"),
        ("declare -n r=v; declare -i r; export r=1+1; bash -c 'see $v'", "2"),
        ("declare -n r=v; v=a; r=x true; see $v", "a"),
        ("declare -n r=$(./t); v=a; see \"$r\"; r=b; see x$v", "xa | x… | …"),
        ("f() { local -n r=$1; see \"$r\"; }; r=x; f r", "…"),
        ("v0=a w=c; read v$RANDOM <<< b; see $v0 $w", "a,c | …,c"),
        ("v0=a; eval \"v$RANDOM=b\"; see $v0", "a | …"),
        ("v=g; f() { local v=a; declare -g v=b; see x$v; }; f; see $v", "b | g | xa"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn what_the_shell_itself_supplies() {
    let rows = [
        ("see \"${-#h}\" \"${-:0:1}\"", "…,…"),
        ("f() { see $1 $2 $COMP_CWORD; }; compgen -F f word; compgen -C see w", "compgen,w, | compgen,word,-1"),
        (r#"see $(printf 'a\0b') "$(printf 'c\n\0\n')"; printf 's\0ee d' | bash"#, "ab,c | d"),
        (r"printf -v v 'a\0b'; read w < <(printf 'c\0d'); mapfile -d '' x < <(printf 'e\0'); see $v $w $x", "a,cd,e"),
        ("IFS=:; a=(x y); v=${a[*]} w=${a[@]}; see \"$v\" \"$w\"", "x:y,x y"),
        ("set -f; see *.csv; set +f; see *.csv", "*.csv | data.csv"),
        ("select v in a b; do see x$v; break; done", "x | xa | xb"),
        ("trap 'v=b' DEBUG; v=c; see $v", " | b | c"),
        ("v=a; v=b export v; see $v", "a | b"),
        ("v=a; f() { local -I v; see $v; }; f; BASH_ARGV0=x; see $0", "a | x"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn branches_and_loops() {
    let rows = [
        ("if ./t; then v=a; elif true; then v=b; else v=c; fi; see $v", "a | b"),
        ("./t && v=a; see x$v; false && see no; true || see no; ! false && see yes", "x | xa | yes"),
        (
            "[ a = a ] && see 1; [ a == b ] && see no; [ a != a ] && see no; [ ! a = b ] && see 2; [ '' ] && see no",
            "1 | 2",
        ),
        (
            "[ 1 -eq 2 ] || [ 1 -ne 1 ] || [ 1 -lt 1 ] || [ 2 -le 1 ] || [ 1 -gt 1 ] || [ 1 -ge 2 ] || see 1 && [ -z a \
             ] && see no",
            "1",
        ),
        ("[[ ab == a* ]] || see no; [[ ab != a* ]] && see no; [[ -n '' ]] && see no; [[ -z '' ]] && see 1", "1"),
        ("case ab in b*) see no;; a*) see 1;& c) see 2;; *) see no;; esac", "1 | 2 | no"),
        (
            "case ab in b*|c) see no;; a?) see 1;; *) see no;; esac; case $(./t) in a) see 2;; *) see 3;; esac",
            "1 | 2 | 3",
        ),
        ("for i in a b c; do [ $i = a ] && continue; see $i; break; done; see end$i", "b | endb"),
        ("for i in a b; do for j in c d; do see $i$j; continue 2; done; done", "ac | bc"),
        (
            "for i in a b; do for j in c; do break $(./t); done; see $i; done; for k in d; do break 9; done; see $k",
            "a | b | d",
        ),
        ("for i in $(mktemp -u x.XXX); do v=${v}a; done; see $v", "a"),
        ("for i in $(./t); do v=a; done; see x$v", "x | xa"),
        ("i=0; while [ $i -lt 3 ]; do see $i; i=$((i + 1)); done", "0 | 1 | 2"),
        ("set -- a b; while [ $# -gt 0 ]; do see $1; shift; done", "a | b"),
        ("v=out/a; while ./t; do v=${v}a; done; [ \"$v\" = out/aaaaaaaaaaaa ] && see reached", "reached"),
        ("for i in {1..40}; do ./t && v=out/$i; done; case $v in out/*|'') ;; esac; see \"${v:+set}\"", " | set"),
        ("f() { v=a; return; v=b; }; f; see $v; g() { return 1; }; g && see no; exit; see no", "a"),
        ("f() { { return; } > /dev/null; }; v=$(f; echo a); see $v", "a"),
        ("(trap 'see $v' EXIT; v=a; ./t && exit; v=b)", "a | b"),
        ("v=a; (v=b); echo c | read v; v=d & see $v", "a"),
        ("v=a; shopt -s lastpipe; echo b | read v; see $v", "b"),
        ("v=a; ./t && shopt -s lastpipe; echo b | read v; see $v", "a | b"),
        ("cd src; see $PWD; cd -; see $PWD; cd; see $PWD", "/home | /project | /project/src"),
        ("ln -s build/../src l; cd l/../none && see $PWD", "/project/none"),
        (
            "mkdir src/in; ln -s src/in l; cd l/../in && see $PWD; cd ~-; cd l/.. && see $PWD",
            "/project | /project/src/in",
        ),
        ("cd none; see $PWD", "/project | /project/none"),
        ("set -e; cd none; see $PWD", "/project/none"),
        ("cd tobuild; see $PWD $(pwd -P); cd -P .; see $PWD", "/project/build | /project/tobuild,/project/build"),
        (
            "pushd src; pushd ../build; see ${DIRSTACK[@]}; pushd; see $PWD; popd; see $PWD",
            "/project/build | /project/build,/project/src,/project | /project/src",
        ),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn builtins_that_read_and_print() {
    let rows = [
        (
            "read a b <<< ' x  y z '; see $a \"$b\"; read <<< 'p\\q'; read -r c <<< 'p\\q'; see $REPLY $c",
            "pq,p\\q | x,y z",
        ),
        ("IFS=: read a b c <<< x::z; see $a \"$b\" $c; read -d , -a d <<< 'p q,r'; see ${d[@]}", "p,q | x,,z"),
        ("{ read a; read -n 1 b; read c; } <<< $'x\\nyz'; see $a $b $c", "x,y,z"),
        ("while read v; do see $v; done <<< $'a\\nb'; read v; see $v", "a | b | …"),
        ("mapfile a <<< $'x\\ny'; mapfile -t -d , b <<< p,q; see \"${a[0]}\" ${b[0]}", "x\n,p"),
        ("set -- -a -o x y; getopts ao: o; see $OPTARG", "x"),
        ("see \"$(echo -n a; echo -e 'b\\tc'; echo -E 'd\\t' -n)\"", "ab\tc\nd\\t -n"),
        (
            "printf -v v '%s-%.1s-%3s-%-2s|%d%%%b%c' a bc d e 7 '\\x41' xy; see \"$v\" $(printf '%s,' a b) $(printf %q \
             a/b)",
            "a-b-  d-e |7%Ax,a,b,,a/b",
        ),
        ("echo a > f; echo b >> f; see $(< f); echo c > f; see $(cat f)", "a,b | c"),
        ("cp /dev/null f; see $(ls f) x$(cat f)", "f,x"),
        ("exec 3> f; echo a >&3; { echo b >&2; } 2>> f; see $(cat f)", "a,b"),
        ("cat > f <<-E\n\ta $((1 + 1))\n\tE\nsee $(cat f) $(cat <(echo b))", "a,2,b"),
        ("alias ll='see a'; eval ll b; hash -p /bin/echo e; see $(e c)", "a,b | c"),
        ("alias a='nice ' b='see x'; eval a b y", "x,y"),
        ("f() { see a; }; unset f; f; see b", "b"),
        ("HOME() { see a; }; unset HOME; HOME", "a"),
        ("zsh -c 'f() { see a; }; unset f; f'; dash -c 'f() { see b; }; unset f; f'", "a | b"),
        ("f() { see a; }; unset -v f; f", "a"),
        ("f() { see a; }; f=1; unset f; f", "a"),
        (
            "mkdir build/src; CDPATH=$PWD/build; (cd src; see $PWD); (cd ./src; see x$PWD); (cd ../project; see y$PWD)",
            "/project/build/src | x/project/src | y/project",
        ),
        ("see $(printf %c abc) \"x$(printf %c \"$(./t)\")\"", "a,x…"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn programs_whose_output_is_followed() {
    let rows = [
        ("see $(dirname a/b/ c /d) $(basename a/b.c .c) $(basename -s .c -a d.c e)", "a,.,/,b,d,e"),
        (
            "see $(realpath tobuild) $(realpath --relative-to=src build) $(which ls) $(command -v ./a)",
            "/project/build,../build,/usr/bin/ls,./a",
        ),
        (
            "see $(printf 'a\\nb\\nc\\n' | head -n 2) $(printf 'a\\nb\\nc\\n' | tail -1) $(printf 'a\\nb\\nc\\n' | \
             tail -n +2)",
            "a,b,c,b,c",
        ),
        (
            "see $(echo a:b:c | cut -d: -f1,3) $(echo abcd | cut -c2-3) $(echo ab | cut -d: -f2) $(echo ab | rev)",
            "a:c,bc,ab,ba",
        ),
        (
            "see $(echo abc | tr a-b x) $(echo abc | tr -d b) $(echo ab | tr '[:lower:]' '[:upper:]') $(echo ab | tr \
             -s a)",
            "xxc,ac,AB,…",
        ),
        (
            "see $(echo ab | base64) $(echo YWI= | base64 -d) $(echo ab | xxd -p) $(echo 6162 | xxd -r -p)",
            "YWIK,ab,61620a,ab",
        ),
        (
            "see $(echo aba | sed s/a/x/) $(echo aba | sed 's/a/&-/g') $(echo ab | sed -E 's/(a)(b)/\\2\\1/') $(echo a \
             | sed -n p)",
            "xba,a-ba-,ba,…",
        ),
        (
            "see $(printf 'ab\\nb\\n' | grep ^a) $(printf 'ab\\nb\\n' | grep -v a) $(echo A. | grep -iF a.) $(echo \
             a1b2 | grep -o '[0-9]')",
            "ab,b,A.,1,2",
        ),
        (
            "see $(echo a b | awk '{ print $2 }') $(echo a:b | awk -F: '{print $1}') $(echo '{\"k\": \"v\"}' | jq -r \
             .k)",
            "b,a,v",
        ),
        (
            "see $(seq 3) $(seq 2 2 6) $(expr ab : 'a\\(.\\)') $(date +a%Yb) $(printf 'a\\nb\\n' | paste -sd +)",
            "1,2,3,2,4,6,b,a…b,a+b",
        ),
        (
            "see $(ls src) $(ls -d src) $(ls -A .husky) $(find src -type f) $(stat -c %n a)",
            "main.py,src,pre-commit,src/main.py,a",
        ),
        (
            "see $(find . -maxdepth 1 -type d -name 's*' ! -name src) $(find build -mindepth 1 -iname 'SETT*' -o \
             -false)",
            "./scripts,build/settings.json",
        ),
        (
            "see $(find . -path ./src -prune -o -name '*.py' -print) x $(fd -e py) $(fd -t d -d 1 ^bui)",
            "x,./src/main.py,./build",
        ),
        ("see $(git rev-parse --show-toplevel) $(git ls-files 's*')", "/project | /project,stable.txt"),
        ("see $(git ls-files)", " | draft.txt | draft.txt,stable.txt | stable.txt"),
        (
            "echo 'a \"b c\"' | xargs see; echo d e | xargs -n 1 see; echo f g | xargs -I % see %.; printf 'h,i' | \
             xargs -d , see",
            "a,b c | d | e | f g. | h,i",
        ),
        (
            "parallel see {.} {/} {//} {/.} ::: a/b.c; parallel see {2}{1} ::: d e ::: f; parallel see ::: g",
            "a/b,b.c,a,b | fd | fe | g",
        ),
        (
            "find src -type f -exec see {}.x ';' -execdir see {} ';'; fd -e py -x see {/.}",
            "./main.py | main | src/main.py.x",
        ),
        (
            "env -S 'see a' b; timeout -s 9 5 nice -n 1 see c; su -c 'see d' me; uv run --with x see e; npx see@1 f",
            "a,b | c | d | e | f",
        ),
        ("echo a-long-first-line > f; echo b >> f; see $(cat f)", "a-long-first-line,b"),
        ("see \"$(echo \"a:$(./t)\" | cut -d: -f1)\" \"$(echo \"$(./t)b\" | rev)\"", "…,…"),
        ("see \"$(echo a:b | cut -d \"$(./t)\" -f1)\"", "…"),
        ("find /elsewhere -name '*.o' -exec see {} ';'", "/elsewhere/….o"),
        ("grep -rlZ x src | xargs -r0 see", "src/main.py"),
        ("grep -rlZ x none | xargs -0 -n1 see", " | none | none/…"),
        ("grep -l x none | xargs see", " | none"),
        ("cd none; grep -rl x src | xargs -r see", "src | src/main.py"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn other_shells_differ() {
    let zsh = [
        ("v='a b'; a=(x '' y); see $v ${=v} $a $#a $a[1]", "a b,a,b,x,y,3,x"),
        ("v=a/b.c; see $v:h $v:t $v:r $v:e $v:u ${v:t:r} ${(q)v}", "a,b.c,a/b,c,A/B.C,b,'a/b.c'"),
        ("a=(x y x); b=(y); see ${(u)a} ${a:*b} ${(F)b} ${(Uj.-.)a} ${a[(r)y]}", "x,y,y,y,X-Y-X,y"),
        ("typeset -A m=(k v); see ${(kv)m} $m[k]", "k,v,v"),
        ("echo a | read v; see $v $(echo 'b\\tc') $(print -rl 'd\\t' e)", "a,b,c,d\\t,e"),
        ("v=a; see $v{1,2}", "a1,a2"),
        ("v='a b'; see ${=v}{1,2}", "a,…,b1,a,b2"),
        ("set --; see \"$@\" x", "x"),
    ];
    assert_seen(Shell::Zsh, &zsh);
    assert_seen(Shell::Bash, &[("ksh -c \"see \\$(echo 'a\\tb')\"", "a,b | a\\tb")]);
    let dash = [
        ("see {a,b} $(echo 'c\\td'); [ a == b ] && see either", "either | {a,b},c,d"),
        ("v=a; f() { local v; see $v; }; f; w=b :; see $w", "a | b"),
        ("see $'a'", "$a | a"),
    ];
    assert_seen(Shell::Posix, &dash);
}

#[test]
fn quotes_that_end_a_text_and_protect_nothing() {
    let bash = [
        (r#"a=A; see "${u:-'$a'}" "${u:-'}'}" "${u:-'"'}" "${u:-$'\x24a'}" "${u:-$"a"}""#, "'A','}','',A,a"),
        (r#"a=A; ab=B; see "${u:-"$a"b}" "${u:-"$a"/b}" "${u:-"\a"}" "${u:-\a}""#, r"B,A/b,a,\a"),
        (r#"a=2; see $(( ${a} + "1" )) $[ ${a} * 2 ] ${u:-{a}b}"#, "3,4,{ab}"),
        (r#"see "${u:-<(a})}" "${u:-<(}""#, "<(a}),<("),
        (r#": "${u:-'$(see '${u[[} ]]}')'}""#, "${u[[} ]]}"),
        (r#"true || : "${u:-${u[[} ]]}'"; see a; true || : "'}""#, "a"),
        (r#": "${u:-'$(true || : ${u[[}; see a; : ]]})'}""#, "a"),
        (": \"$\\\n(see '$( ((a) ) )')\"", "$( ((a) ) )"),
        ("cat <<E\n${u:-$\"(see a)\"}\nE", "a"),
        (": \"${u:-'$(: \"$\\\n(see \"a b\")\")'}\"", "a b"),
    ];
    assert_seen(Shell::Bash, &bash);
    let zsh = [
        (r#"a=A; see "${u:-'}" "${u:-$'a'}" "${a/A/'b'}" ${a/A/'b'} ${u:-{a}b}"#, "',$'a','b',b,{a}b"),
        (r#"a=(x yz); see $(( "1" + 2 )) $#a[2] "$a[1 + 1]""#, "3,2,yz"),
        // The reading that takes the first single quote for one would respell the parentheses.
        (r#"true || : "${u#'}"; see '$( ((a) ) )'; true || : "${u#'}""#, "$( ((a) ) )"),
    ];
    assert_seen(Shell::Zsh, &zsh);
    let unclosed = Scratch::new().scanner().scan(": ${u[}'$(rm .git/config)']}");
    assert_eq!(unclosed.rule_id.as_deref(), Some("unread-syntax"));
}

#[test]
fn a_name_that_is_not_known_may_be_any_parameter() {
    let rows = [
        (r#"n=$(./t | wc -l); eval "see \$$n""#, "…"),
        (r#"n=$(./t | wc -l); eval "see \"\$file_${n}_path\".log \$u-$n""#, "….log,-…"),
        (r#"v=a; eval "see \$v$(./t)""#, "a…"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn assignments_that_may_or_may_not_last() {
    let rows = [
        ("i=1; [[ -z $(./t) && $((i = 0)) ]]; see $i", "0 | 1"),
        ("i=x; ((i = 2)); see $i", "2"),
        ("i='1 1'; : $((i = 2)); set -- a b; eval \"see \\$$i\"", "b"),
        ("i=x; for ((i = 0; i < 2; i++)); do see $i; done", "0 | 1"),
        ("v=a; v=b :; see $v; POSIXLY_CORRECT=1; v=c :; see x$v", "a | xa | xc"),
        ("v=a; bash --posix -c 'v=a; v=b times; see $v'", "a | b"),
        ("dash -c 'v=a; v=b trap; see $v; v=c true; see $v'", "b"),
        ("zsh -c 'v=a; v=b :; see $v'", "a"),
        ("ksh -c 'f() { :; }; v=a; v=b f; see $v'", "a | b"),
        ("v=~:x~:~/a:\"~\":$u~:~; see $v", "/home:x~:/home/a:~:~:/home"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn read_joins_lines_only_at_a_backslash_that_is_not_escaped() {
    let rows = [
        (r"printf '%s\n' 'a\' 'b\\' c | { read v; read w; see $v $w; }", r"ab\,c"),
        (r"printf '%s\n' 'a\' b | { read -r v; see $v; }", r"a\"),
        (r"read -d , v <<< 'a\,b,c'; see $v", "a,b"),
        (r#"read v w x <<< 'a\ b c\\ d\ e f'; see "$v" "$w" "$x""#, r"a b,c\,d e f"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn a_position_in_an_input_is_shared() {
    let rows = [
        (r"printf 'a\nb\n' | { read v; read w; see $v $w; }", "a,b"),
        (r"printf 'a\nb\n' | { (read v); read w; see $w; }", "a | b"),
        (r"printf 'a\nb\n' | { (read v); see $(head -n 1); }", " | a | a,b | b"),
        (r"printf 'a\nb\n' > f; { read v; see $v; } < f; { read w; see $w; } < f", "a"),
        (r"printf 'a\nb\n' | grep -v $(./t) | { read v; see $v; }", "a | b"),
        (r"printf 'a\nb\n' | grep -v $(./t) | while read v; do see $v; done", "a | b"),
        (r"printf 'a\nb\n' | grep -v $(./t) | while :; do read v || break; see $v; done", "a | b"),
        (r"for i in 1; do printf 'a\nb\n' | { (read v); read w; see $w; }; done", "a | b"),
        (r"for i in 1 2; do printf 'a\nb\nc\n' | { read v; read w; see $w; }; done", "b"),
        (r"printf 'a\nb\n' | { (read v); until read w; see $w; do break; done; }", "a | b"),
        (r"IFS=: read v w <<< a:b:; IFS=: read x <<< a:b:; see $w $x", "b,a:b:"),
        (r"read v w <<< 'a\ b c'; see $w", "c"),
    ];
    assert_seen(Shell::Bash, &rows);
}

#[test]
fn the_posix_front_end_reads_each_construct() {
    let rows = [
        ("false || see a; true || see b", "a"),
        ("v='a b'; export w=$v; see \"$w\"", "a b"),
        ("if false; then see a; elif true; then see b; else see c; fi", "b"),
        ("if false; then see a; else see c; fi", "c"),
        ("while false; do see a; done; until true; do see b; done", ""),
        ("until false; do see a; break; done; while true; do see b; break; done", "a | b"),
        ("echo a > f; echo b >> f; see $(cat < f)", "a,b"),
        ("echo a > f; echo b >| f; { see $(cat); } < f", "b"),
        ("echo a > f; exec 3< f; see $(cat <&3) $(cat 0<> f)", "a,a"),
        ("exec 3> f; echo a >&3; see `cat f`", "a"),
        ("v=a.b.c; see ${#v} ${v%.*} ${v%%.*} ${v#*.} ${v:+x} ${u:=y} $u", "5,a.b,a,b.c,x,y,y"),
    ];
    let scripts = rows.map(|(script, _)| format!("dash <<'END'\n{script}\nEND"));
    assert_seen(Shell::Bash, &Vec::from_iter(scripts.iter().zip(rows).map(|(script, (_, seen))| (&**script, seen))));
}

#[test]
fn formats_escapes_and_comparisons() {
    let rows = [
        ("see $(printf '%X %x %u %o' 255 255 7 8)", "FF,ff,7,10"),
        ("see $(printf %q ab)", "ab"),
        ("v=$'\\cA'; see ${#v}", "1"),
        ("see $((2 <= 2)) $((3 <= 2)) $((2 >= 2)) $((1 >= 2))", "1,0,1,0"),
        ("v=-3; see $((v + 1)) $(expr 7 % 4)", "-2,3"),
        ("a=(p q); r='a[@]'; see ${!r}", "p,q"),
        ("v=a-b; see ${v/[[.-.]]/+} ${v/[\\-]/+}", "a+b,a+b"),
        ("shopt -s extglob; v=a.tar.gz; see ${v%%@(.tar|.zip)*}", "a"),
        ("[[ ( a = a ) && ( b = c ) ]] && see both", ""),
        ("printf 'a b\\nc d\\n' | xargs -L1 see", "a,b | c,d"),
        ("v=a env -S 'see ${v}b'", "ab"),
        ("find src -name main.py -printf '%p\\0' | xargs -0 see", "src/main.py"),
        ("find src -regextype posix-extended -regex '.*/(main|x)\\.py' -exec see {} +", "src/main.py"),
    ];
    assert_seen(Shell::Bash, &rows);
    assert_seen(Shell::Zsh, &[("cd src; cd src build; see $PWD", "/project/build"), ("set -A a p q; see $a[2]", "q")]);
}
