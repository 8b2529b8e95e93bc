//! Programs and inline code at the edge of what their models follow.

use super::assert_effects;

#[test]
fn python_takes_what_is_not_known_for_any_name() {
    assert_effects(&[
        (r#"python3 -c 'import os; os.remove(os.path.dirname(a) + "/x")'"#, "delete …/x"),
        (r#"python3 -c 'a.parent.unlink(); a.with_name("b").unlink(); a.resolve().unlink()'"#, "delete …"),
        (
            r#"python3 -c 'import os; os.remove(a.format("b")); os.remove(a.join(["b", "c"])); os.remove("a b".split(" "))'"#,
            "delete …",
        ),
        (r#"python3 -c 'import os; os.remove(" a".strip("b"))'"#, "delete …"),
        (r#"python3 -c 'import os; os.remove(["a", "b"][i])'"#, "delete …"),
        (r#"python3 -c 'a.b.c.d.e.f.g.h.i.j = "k"; import os; os.remove(a.b.c.d.e.f.g.h.i.j)'"#, "delete …"),
        (r#"python3 -c 'Image.open("a.png", "w")'"#, "write a.png"),
        (r#"python3 -c 'import shutil; shutil.copy(a, "b")'"#, "write b/"),
        (r#"python3 -c 'import socket, os; socket.socket(); os.system("ls")'"#, ""),
    ]);
}

#[test]
fn scripts_end_where_their_language_ends_them() {
    assert_effects(&[
        (r"sed -n '\,a,w b' notes.txt; sed -n '/[[:a=]:]/]/w c' notes.txt", "write b, write c"),
        (r#"awk 'END { print > "a" }' /dev/null"#, "write a"),
        (r#"printf 'a\nb\n' | awk '{ system("rm " $1) }'"#, "delete …"),
        (r#"perl -e '$n = "a"; unlink '\''$n'\'"#, "delete $n"),
        (r#"perl -e 'unlink "a"; $b = s + 1; unlink "b'"#, "delete a, delete b"),
        ("ruby -e 'queue.shift; File.delete(ARGV[0])' b", "delete b"),
        ("node -e 'const [a] = process.argv.slice(1); fs.unlinkSync(a)' b", "delete b"),
        ("node -e 'const [a, ...rest] = process.argv; fs.unlinkSync(rest)' b", "delete …"),
        (r#"node -e 'db.connect(); exec("sh")'"#, ""),
        (r#"echo 'fs.unlinkSync("a")' > s.js; bun s.js; deno s.js"#, "delete a, write s.js"),
        (r#"echo 'os.remove("b")' > s.py; python3 s.py < notes.txt"#, "delete b, write s.py"),
        ("echo 'rm a' > 'b c'; ksh 'b c'", "delete a, write b c"),
        ("parallel --pipe 'cat > a' < notes.txt", "write a"),
        ("parallel 'touch {= s/a/b/ =}x' ::: a", "write …x"),
        (r#"vim -es -c 'call delete("a")' -c e -c f notes.txt"#, "write notes.txt"),
        (r#"osascript -l JavaScript -e 'app.doShellScript("rm " + "a" + b)'"#, "delete a…"),
        (r#"osascript -e 'tell app "System Events" to restart'"#, "hazard ShutDown osascript"),
        ("osascript -e 'do script b' -e 'shut door'", ""),
        ("tar cf a.tar src notes.txt; tar xf a.tar -C build --strip-components 1", "write a.tar, write build/main.py"),
        ("find src -name '*.py' -print , -name '*.py' -delete", "delete src/main.py"),
        ("find src -name; find src -type p -delete", ""),
        ("fd -g '*.{py,js}' src -x rm", "delete src/main.py"),
        ("git checkout-index --prefix=build/ notes.txt", "write build/, write build/notes.txt"),
        ("git init --template=src new", "write new, write new/.git, write new/.git/main.py"),
        (r#"git config "$(./t)" a"#, "hazard GitRunsProgram …"),
        ("git config -f ~/.gitconfig core.pager a; git config user.name", "hazard GitRunsProgram core.pager"),
        ("git -c remote.o.mirror push", "hazard RewriteRemote git -c remote.….push"),
        ("git -c remote.o.mirror=false push; git -c a.push=+b push", ""),
        ("git bundle; git add; git rm; git sparse-checkout list; git submodule status; git worktree repair a b", ""),
        (r#"zsh -c 'zmv -C "(notes).txt" "\$1.md"'"#, "write ….md"),
        ("zsh -c 'v=$(./t); disable $v'", "unknown `disable` turns a builtin off"),
        (r#"v='$('; : "${v@P}""#, "unknown missing closing )"),
        ("exec 3<> /dev/tcp/h/1; sh <&3", "hazard RemoteShell"),
    ]);
}
