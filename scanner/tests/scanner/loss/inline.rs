//! Inline code that takes its files from its arguments, or from a walk.

use super::assert_losses;

#[test]
fn each_way_to_take_an_argument_is_followed() {
    assert_losses(
        "",
        "loss-outside",
        &[
            r#"awk 'BEGIN { print "x" > ARGV[1] }' ~/Documents/diary.txt"#,
            r#"perl -e 'open my $o, ">:utf8", shift or die' ~/Documents/diary.txt"#,
            r#"perl -e 'shift; open F, ">", $ARGV[0]' README.md ~/Documents/diary.txt"#,
            r#"perl -e '$a = shift @ARGV; $b = shift(@ARGV); open F, ">", $b' README.md ~/Documents/diary.txt"#,
            r#"perl -e 'open F, ">", pop' README.md ~/Documents/diary.txt"#,
            r#"perl -e 'pop @ARGV; open F, ">$ARGV[-1]"' ~/Documents/diary.txt README.md"#,
            r#"perl -e 'my ($a, $b) = @ARGV; open F, ">", $b' README.md ~/Documents/diary.txt"#,
            r#"perl -e 'my @all = @ARGV; open F, ">", $all[1]' README.md ~/Documents/diary.txt"#,
            "perl -e 'rename shift, shift' README.md ~/Documents/diary.txt",
            "perl -e 'while (my $f = shift) { unlink $f }' README.md ~/Documents/diary.txt",
            "perl -e 'while (@ARGV) { unlink $ARGV[0]; shift }' README.md ~/Documents/diary.txt",
            r#"perl -e 'sub name { shift } open F, ">", $ARGV[0]' ~/Documents/diary.txt"#,
            r#"node -e 'let argv = process.argv.slice(1); argv = argv.slice(1); fs.writeFileSync(argv[0], "")' a ~/Documents/diary.txt"#,
            "ruby -e 'File.write(ARGV.first, 1)' ~/Documents/diary.txt README.md",
            "ruby -e 'File.write(ARGV.last, 1)' README.md ~/Documents/diary.txt",
            r##"ruby -e 'ARGV.shift; File.write("#{ARGV[0]}", 1)' README.md ~/Documents/diary.txt"##,
            "ruby -e 'from, to = ARGV; File.write(to, 1)' README.md ~/Documents/diary.txt",
            r#"node -e 'const [a, b] = process.argv.slice(1); fs.writeFileSync(b, "")' README.md ~/Documents/diary.txt"#,
            r#"node -e 'const [, , b] = process.argv; fs.writeFileSync(b, "")' README.md ~/Documents/diary.txt"#,
            r#"node -e 'const all = process.argv.slice(2); fs.writeFileSync(all[0], "")' README.md ~/Documents/diary.txt"#,
            r#"node -e 'fs.writeFileSync(process.argv.at(-1), "")' README.md ~/Documents/diary.txt"#,
            r#"node -e 'fs.writeFileSync(process.argv.slice(-1)[0], "")' README.md ~/Documents/diary.txt"#,
            r#"node -e 'fs.writeFileSync(process.argv.pop(), "")' README.md ~/Documents/diary.txt"#,
            r#"node -e 'fs.writeFileSync(`${process.argv[1]}/diary.txt`, "")' ~/Documents"#,
            r#"php -r 'array_shift($argv); file_put_contents($argv[0], "");' ~/Documents/diary.txt"#,
            r#"php -r '[, $a] = $argv; file_put_contents($a, "");' ~/Documents/diary.txt"#,
            r#"php -r 'file_put_contents("{$argv[1]}/diary.txt", "");' ~/Documents"#,
            r#"python3 -c 'import sys; open(sys.argv[-1], "w")' README.md ~/Documents/diary.txt"#,
            r#"python3 -c 'import sys; [open(f, "w") for f in sys.argv[1:-1]]' ~/Documents/diary.txt README.md"#,
        ],
        &[
            "awk 'BEGIN { while ((getline line < ARGV[1]) > 0) all = all line; print all > ARGV[1] }' ~/Documents/diary.txt",
            r#"perl -e 'shift; open F, ">", $ARGV[0]' ~/Documents/diary.txt README.md"#,
            r#"perl -e 'my ($a, $b) = @ARGV; open F, "<", $a; open G, ">", $b' ~/Documents/diary.txt README.md"#,
            r#"perl -e 'open F, ">", pop' ~/Documents/diary.txt README.md"#,
            r#"perl -e '@ARGV = ("new"); open F, ">", $ARGV[0]' ~/Documents/diary.txt"#,
            r#"perl -e 'open F, ">", $ARGV[1]' ~/Documents/diary.txt"#,
            "ruby -e 'File.write(ARGV.last, 1)' ~/Documents/diary.txt README.md",
            r#"node -e 'const all = process.argv.slice(2); fs.writeFileSync(all[0], "")' ~/Documents/diary.txt README.md"#,
            r#"python3 -c 'import sys; open(sys.argv[-1], "w")' ~/Documents/diary.txt README.md"#,
            r#"python3 -c 'import sys; [open(f, "w") for f in sys.argv[2:]]' ~/Documents/diary.txt README.md"#,
            r#"python3 -c 'import sys; [open(f, "w") for f in sys.argv[1:-1]]' README.md ~/Documents/diary.txt"#,
        ],
    );
}

#[test]
fn a_walk_deletes_the_files_that_it_picks() {
    assert_losses(
        "",
        "loss-sweep",
        &[
            r#"perl -MFile::Find -e 'find(sub { unlink if -f }, "drafts")'"#,
            r#"perl -MFile::Find -e 'finddepth({ wanted => sub { unlink $_ } }, "dist", $ARGV[0])' drafts"#,
            r#"perl -MFile::Find -e 'find(sub { unlink if /\.(pyc|md)$/ }, "drafts")'"#,
            r#"perl -MFile::Find -e 'find(sub { unlink unless /\.pyc$/ }, "drafts")'"#,
            r#"perl -MFile::Find -e 'find(sub { unlink if $_ !~ /\.pyc$/ }, "drafts")'"#,
            r#"perl -MFile::Find -e 'find(sub { unlink if /\.m.$/ }, "drafts")'"#,
            r#"ruby -rfind -e 'Find.find("drafts") { |f| File.delete(f) if File.file?(f) }'"#,
            r#"ruby -rfind -e 'Find.find("drafts") { |f| File.delete(f) if f.end_with?(".md") }'"#,
        ],
        &[
            r#"perl -MFile::Find -e 'find(sub { print if -f }, "drafts")'"#,
            r#"perl -MFile::Find -e 'find(sub { unlink if -f }, "dist", "docs")'"#,
            r#"perl -MFile::Find -e 'find(sub { unlink if /\.(?:pyc|bak)$/ }, "drafts", "lib")'"#,
            r#"perl -MFile::Find -e 'find(sub { return unless /\.pyc\z/; unlink }, "drafts")'"#,
            r#"perl -MFile::Find -e 'find(sub { unlink if $_ eq ".DS_Store" }, "drafts")'"#,
            r#"ruby -rfind -e 'Find.find("drafts") { |f| File.delete(f) if File.extname(f) == ".bak" }'"#,
            r#"ruby -e 'File.delete(["dist/app.js"].find("drafts") { |f| f })'"#,
        ],
    );
}
