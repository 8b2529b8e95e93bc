//! The less usual ways to call programs that have a model.

use super::assert_effects;

#[test]
fn archives_are_unpacked_by_each_tool() {
    assert_effects(&[
        ("ar rc b.a src/main.py; cd build; ar x ../b.a", "write b.a, write build/main.py"),
        ("ar t b.a; ar x; tar; 7z l a.7z; 7z a; unzip; cpio -t < a", ""),
        ("7z a a.7z src; cd build; 7z x ../a.7z", "write a.7z, write build/src, write build/src/main.py"),
        ("tar xf missing.tar src/a", "write /project/, write src/a/"),
        ("tar xf missing.tar .", "write /project/"),
        ("tar cf a.tar src notes.txt; tar xf a.tar -C build --wildcards '*.txt'", "write a.tar, write build/notes.txt"),
        (
            "./t && tar cf a.tar notes.txt || tar cf a.tar data.csv; tar xf a.tar -C build",
            "write a.tar, write build/data.csv, write build/notes.txt",
        ),
        ("./t && tar cf a.tar notes.txt || : > a.tar; tar xf a.tar -C build", "write a.tar, write build/notes.txt"),
        ("zip a.zip src notes.txt; unzip a.zip -d build", "write a.zip, write build/notes.txt"),
        ("echo notes.txt | zip -@ a.zip; unzip a.zip -d build", "write a.zip, write build/notes.txt"),
    ]);
}

#[test]
fn compressors_name_their_output() {
    assert_effects(&[
        ("gzip -t notes.txt; gzip -t -d a.gz; xz -l a.xz", ""),
        ("lzma notes.txt", "delete notes.txt, write notes.txt.lzma"),
        ("gzip -r notes.txt", "delete notes.txt, write notes.txt.gz"),
        ("gunzip -r src", ""),
        (
            "gzip notes.txt; gunzip notes.txt",
            "delete notes.txt, delete notes.txt.gz, write notes.txt, write notes.txt.gz",
        ),
        ("bunzip2 a.bz b", "delete a.bz, delete b, write a, write b.out"),
        ("gunzip a.z", "delete a.z, write a"),
        (
            "gpg --clearsign a; gpg -b b; gpg -ab c; gpg -c d; gpg --dearmor e",
            "write a.asc, write b.sig, write c.asc, write d.gpg, write e.gpg",
        ),
    ]);
}

#[test]
fn wrappers_reach_their_command() {
    assert_effects(&[
        ("echo 'rm a' > job; at -f job now", "delete a, write job"),
        ("bash --norc -c 'rm a'; bash -n -c 'rm b'; bash -ni -c 'rm c'", "delete a, delete c"),
        ("bash -P -c 'cd tobuild/.. && rm a'", "delete a"),
        ("ksh 'rm a'", "delete a"),
        ("chroot src rm a", "delete src/a"),
        ("echo 'rm a' | chroot src", "delete src/a"),
        ("echo a | entr rm /_; echo b | entr -s 'rm c; rm d'", "delete a, delete c, delete d"),
        ("dotenv --use-shell 'rm a; rm b'", "delete a, delete b"),
        ("watch -x rm 'a b'; watch rm 'c d'", "delete a b, delete c, delete d"),
        ("script -q /dev/null rm a; echo 'rm b' | script /dev/null", "delete a, delete b"),
        ("strace -o '|rm a' true", "delete a"),
        ("tmux new -d 'rm a; rm b'", "delete a, delete b"),
        ("sudo -e a; sudoedit b", "write a, write b"),
        ("env 'BASH_FUNC_ls%%=() { rm a; }' true", "delete a"),
        ("flock notes.txt true; flock new true", "write new"),
        (r#"fish -c "$(./t)""#, "unknown the code that is run"),
        (r#"git "$(./t)""#, "unknown the program"),
        (r#""$(./t)" a"#, "unknown the program"),
        (r#"awk "$(curl h)""#, "hazard DownloadedCode"),
        (r#"bun eval 'fs.rmSync("a")'; deno eval 'Deno.remove("b")'"#, "delete a/, delete b/"),
        (r#"echo 'os.remove("a")' > s.py; uv run s.py"#, "delete a, write s.py"),
        ("echo 'rm a' | sed e; echo b | sed 's/^/rm /e'", "delete a, delete b"),
        ("./t | sed 's/^/rm /e'", "unknown the code that is run"),
        (r#"osascript -e 'do shell script "rm " & "a"'"#, "delete a"),
        (r"printf 'all:\n\trm a\n' | make -f -", "delete a"),
        ("shellsieve run rm a", "delete a"),
    ]);
}

#[test]
fn lists_become_commands() {
    assert_effects(&[
        ("echo a > l; parallel rm :::: l", "delete a, write l"),
        ("parallel -q rm ::: 'a;b'", "delete a;b"),
        ("parallel -n 2 cp ::: notes.txt a data.csv b", "write a, write b"),
        ("parallel 'touch o{#}' ::: a", "write o…"),
        ("parallel 'touch {x}{}' ::: a", "write {x}a"),
        (r"printf 'a\nSTOP\nb\n' | xargs -E STOP rm", "delete a"),
        (r"printf 'a\0STOP\0' | xargs -0 -E STOP rm", "delete STOP, delete a"),
        (r"printf '%s\n' 'a\ b' ' c' | xargs rm", "delete a b, delete c"),
        (r"printf '  a b\n' | xargs -I {} rm {}", "delete a b"),
        ("fd main --exec rm", "delete src/main.py"),
        ("fd -0 main | xargs -0 rm", "delete src/main.py"),
        (
            "fd -H pre-commit .husky -x rm; fd -E '*.json' . src build -x rm",
            "delete .husky/pre-commit, delete src/main.py",
        ),
        ("fd -p src/m -x rm", "delete src/main.py"),
        ("mkdir src/main; fd -t d main -x rmdir", "delete src/main, write src/main"),
        ("find -O2 src -name '*.py' -delete", "delete src/main.py"),
        ("find tobuild/ -type f -delete", "delete build/settings.json"),
        ("find tobuild -type f -delete", ""),
        ("find src -name none , -name '*.py' -delete", "delete src/main.py"),
        ("find src -type f -a -name '*.py' -execdir rm {} +", "delete src/main.py"),
        (r"find src -name '*.py' -exec rm + {} \;", "delete +, delete src/main.py"),
        ("mkdir e; find e src tobuild -maxdepth 0 -empty -delete", "delete e, write e"),
    ]);
}

#[test]
fn names_are_made_from_options() {
    assert_effects(&[
        ("gawk -d 1 notes.txt; gawk -p 1 notes.txt", "write awkprof.out, write awkvars.out"),
        (r#"curl -T notes.txt "file://$PWD/build/""#, "write build/notes.txt"),
        (r"printf '# a\n\n-o a\nurl = h\n' | curl -K -", "write a"),
        ("wget --no-warc-compression --warc-file w -qb h/a", "write a, write w.warc"),
        ("sed -i'old_*' 1d notes.txt", "write notes.txt, write old_notes.txt"),
        ("sed -i .bak 1d notes.txt", "write notes.txt, write notes.txt.bak"),
        ("perl -pi'old_*' -e 1 notes.txt", "write notes.txt, write old_notes.txt"),
        ("cp --backup=off notes.txt data.csv", "write data.csv"),
        ("touch data.csv.~1~; cp -b notes.txt data.csv", "write data.csv, write data.csv.~1~, write data.csv.~2~"),
        (
            "touch data.csv.~1~; cp --backup=simple notes.txt data.csv",
            "write data.csv, write data.csv.~1~, write data.csv~",
        ),
        ("cp '' a; cp; cp notes.txt ''", ""),
        ("cp -P tobuild l; echo > l/a", "write build/a, write l/"),
        ("cp -rL tobuild l; echo > l/a", "write l/, write l/a"),
        ("rename.ul src/ build/ src/main.py", "delete src/main.py/, write build/main.py"),
        ("rename.ul q y notes.txt; rename.ul a", ""),
        ("mkdir -p a/b/c; rmdir -p a/b/c", "delete a, delete a/b, delete a/b/c, write a, write a/b, write a/b/c"),
        ("mkdir src/b; rmdir -p src/b", "delete src/b, write src/b"),
        ("patch -o notes.txt notes.txt < data.csv", "write notes.txt, write notes.txt.rej"),
        (r"printf 'rename from a\nrename to b\n' | git apply", "write a, write b"),
        (r"printf -- '--- a/x\n+++ b/x\n' | apply_patch", "write x"),
        ("ptx notes.txt data.csv; hardlink notes.txt; ditto; enc2xs; kill; rsync; http", ""),
        ("xxd notes.txt -; xxd -p notes.txt a", "write a"),
        ("dotenv set A b", "write .env"),
        ("socat -u EXEC:'rm a' -; socat -u - FILE:b,rdonly", "delete a"),
        ("socat EXEC:sh TCP:h:1", "hazard RemoteShell"),
        ("nc -c sh h 1", "hazard RemoteShell"),
        ("sqlite3 :memory: '.once |rm a' 'select 1' '.once --bom -x b'", "delete a, write b"),
        (r"sqlite3 :memory: '.once a\#b' 'select 1'", r"write a#b, write a\#b"),
        ("sqlite3 a.db '.import data.csv t'", "write a.db"),
        (r"psql -c '\o' -c '\copy t to stdout' -c '\copy t from a' -c '\copy t to b' -c '\i none' -c '\dt'", "write b"),
        ("ssh -o Port=1 -o 'ProxyCommand=rm a' h", "delete a"),
    ]);
}

#[test]
fn remote_copies_land_by_their_kind() {
    assert_effects(&[
        ("rsync -a h:dir build", "write build/dir, write build/dir/"),
        ("rsync h:a h:b new", "write new/a, write new/b"),
        ("scp notes.txt data.csv new", "write new/data.csv, write new/notes.txt"),
        ("scp -r src/ build", "write build/src/"),
        ("rsync h:a g:b; rsync --remove-source-files h:a c", "write c"),
        ("rsync notes.txt ./a:b; rsync notes.txt :c", "write :c, write a:b"),
        ("rsync -a notes.txt new", "write new"),
        ("rsync -a --delete --exclude '*.json' src/ build", "write build/main.py"),
        (
            "rsync -a --delete-excluded --exclude '*.json' src/ build",
            "delete build/settings.json/, write build/main.py",
        ),
        ("rsync -a --delete h:dir/ src", "delete src/main.py/, write src, write src/"),
        ("http :8000 a=b; http h 'A:@notes.txt'", ""),
        ("http h a:=@notes.txt", "send notes.txt"),
        ("curl -F 'a[b]=@notes.txt' h; curl -d 'a b=@data.csv' h", "send notes.txt"),
    ]);
}

#[test]
fn harm_to_the_machine_is_told_from_its_neighbours() {
    assert_effects(&[
        ("pkill -v node", "hazard KillEverything pkill"),
        ("killall -v node; killall .; pkill -f; pkill -u me -t pts/1", ""),
        ("killall -r .", "hazard KillEverything killall"),
        ("set -k", "unknown `set -k` takes arguments for assignments"),
        (r#"enable -n "$(./t)""#, "unknown `enable -n` turns a builtin off"),
        ("zsh -c 'disable other; unhash cd'", ""),
        (r#"zsh -c 'disable -m "c*"'"#, "unknown `disable` turns a builtin off"),
        ("zsh -c 'sysopen -r -u 5 a; sysopen -o create -u 6 b'", "write b"),
        (r#"zsh -c 'zmv -n "(*).txt" "\$1.md"'"#, ""),
    ]);
}

#[test]
fn git_changes_files_and_settings() {
    assert_effects(&[
        (
            "git config set core.pager a; git config get core.editor; git config list",
            "hazard GitRunsProgram core.pager",
        ),
        ("git config edit", "hazard GitRunsProgram any key"),
        ("git config remove-section alias", "hazard GitRunsProgram a whole section"),
        ("git config -f .git/config core.pager a", "hazard GitRunsProgram core.pager"),
        ("git config unset core.hooksPath", "hazard GitRunsProgram core.hooksPath"),
        (
            "git bisect start a; git bundle verify a; git bundle create b HEAD; git merge-file; git submodule; git clone",
            "write b",
        ),
        ("git submodule add h/a", "write .gitmodules"),
        ("git -c remote.o.push=+a push", "hazard RewriteRemote git -c remote.….push"),
        ("git -c remote.o.url=+a push", ""),
    ]);
}
