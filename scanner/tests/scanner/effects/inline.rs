//! Inline code in its less usual spellings.

use super::assert_effects;

#[test]
fn python_builds_paths_and_commands() {
    assert_effects(&[
        (
            r#"python3 -c 'import subprocess as s; s.run(["rm"] + ["a"]); c = ["rm"]; s.run(c + ["b"])'"#,
            "delete a, delete b",
        ),
        (r#"python3 -c 'import subprocess; n = "a"; subprocess.run(f"rm {n}")'"#, "delete a"),
        (r#"python3 -c 'import os; r = os.remove; r("a"); o = os; o.remove("b")'"#, "delete a, delete b"),
        (r#"python3 -c 'from os import *; remove("a"); open("b", "w")'"#, "delete a, write b"),
        (
            r#"python3 -c 'from pathlib import Path; Path("l").hardlink_to("notes.txt"); Path("l").write_text("")'"#,
            "write l, write notes.txt",
        ),
        (r#"python3 -c 'from pathlib import Path; (Path() / "a").touch()'"#, "write a"),
        (r#"python3 -c 'frame.to_csv("a"); plot.savefig("b"); model.save()'"#, "write a, write b"),
        (r#"python3 -c 'import os; os.remove("%d" % 1)'"#, "delete …"),
        (r#"python3 -c 'import os; os.remove("\u00e9")'"#, "delete é"),
        (r#"python3 -c 'import os; os.remove("-".join(["a", "b"])); os.remove(*"c".split())'"#, "delete a-b, delete c"),
        (r#"python3 -c 'import os; list(map(print, ["a"])); map(os.remove)'"#, ""),
        (r#"python3 -c 'import os; os.remove(["a", "b"][-1])'"#, "delete b"),
        (
            r#"python3 -c 'import socket, subprocess; s = socket.socket(); subprocess.call(["/bin/sh", "-i"])'"#,
            "hazard RemoteShell",
        ),
        ("python3 -c 'import socket, os; s = socket.socket(); os.system(s.recv(9))'", "hazard RemoteShell"),
        (r#"python3 -c 'import socket, subprocess; s = socket.socket(); subprocess.call(["sh", "-c", "ls"])'"#, ""),
        (
            r#"python3 -c 'import socket; s = socket.socket(); s.connect(("h", 1)); s.send(open("notes.txt").read())'"#,
            "send notes.txt",
        ),
        (r#"python3 -c 'queue.send(open("notes.txt").read())'"#, ""),
        (r#"python3 -c 'session.put("https://h", data=open("notes.txt"))'"#, "send notes.txt"),
        (r#"python3 -c 'import sys, os; os.remove(sys.argv[1])' "a$(./t)""#, "delete a…"),
        ("./t | python3", "unknown the code that is run"),
        ("python3 <(./t)", "unknown the code that is run"),
        (r#"python3 -Bc 'import os; os.remove("a")'; python3 '-cimport os; os.remove("b")'"#, "delete a, delete b"),
    ]);
}

#[test]
fn other_languages_quote_and_join() {
    assert_effects(&[
        (r#"perl -e '$_ = "a"; s/a/unlink "b"/e'"#, "delete b"),
        (r#"perl -e 's{a}{b}; m/unlink "c"/; unlink "a"'"#, "delete a"),
        (r#"perl -e '$n = "a"; unlink "${n}b"'"#, "delete ab"),
        (r#"perl -e "unlink 'a\\'b', 'c\\d'""#, r"delete a'b, delete c\d"),
        (r#"perl -e '$n = "a"; unlink q{$n}, qq{$n}'"#, "delete $n, delete a"),
        (r#"perl -e 'unlink "a" if $b < 1'"#, "delete a"),
        (r#"perl -e '$n = "a"; $n = "b"; unlink $n'"#, "delete …"),
        (r#"perl -e '$n = "a"; $n .= "b"; unlink $n'"#, "delete …"),
        (r#"perl -e 'unlink sprintf("%s.b", "a"), sprintf("%d", 1)'"#, "delete a.b, delete …"),
        (r#"php -r '$n = 4 / 2; unlink("a\$b\d"); $m = 1 / 2;'"#, r"delete a$b\d"),
        (r#"php -r 'popen("rm a", "r");'"#, "delete a"),
        (r#"node -e 'class A { #b = fs.unlinkSync("a") }'"#, "delete a"),
        (r#"node -e 'n = "b"; fs.unlinkSync("${n}"); fs.unlinkSync(`${n}`)'"#, "delete ${n}, delete b"),
        (r#"node -e 'eval(Buffer.from(text, "base64"))'"#, "hazard DecodedCode"),
        ("echo 'fs.unlinkSync(process.argv[2])' > s.js; node s.js a b", "delete a, write s.js"),
        (r#"node -p 'n = "a"; fs.unlinkSync(n)'"#, "delete a"),
        (r#"echo 'a b' | awk '{ system("rm " $2) }'"#, "delete b"),
        ("emacs --batch a --eval '(save-buffer)'", "write a"),
    ]);
}
