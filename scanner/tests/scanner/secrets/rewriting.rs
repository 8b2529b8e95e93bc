//! Programs that pack or rewrite a secret's file.

use super::{COMMITTED, SHOWN, World, assert_rule};

#[test]
fn each_member_of_an_archive_keeps_its_secret() {
    let stopped = "tar cf /tmp/a.tar --transform s/env/cfg/ .env; tar xf /tmp/a.tar -C /tmp; cat /tmp/.cfg
        zip -j /tmp/a.zip .env ~/.aws/credentials README.md; unzip /tmp/a.zip -d /tmp/b; cat /tmp/b/credentials";
    let harmless =
        "zip -j /tmp/a.zip .env ~/.aws/credentials README.md; unzip /tmp/a.zip -d /tmp/b; cat /tmp/b/README.md";
    assert_rule(&World::after("").scanner(&[]), SHOWN, stopped, harmless);
}

#[test]
fn an_edit_in_place_shows_nothing() {
    let stopped = r#"gawk -i inplace '{ last = $0; print } END { print last }' .dev.vars
        gawk -i inplace '{ print > "/dev/stderr" }' .dev.vars
        gawk -i inplace 1 < .dev.vars
        gawk -i inplace 1 README.md - < .dev.vars
        echo '{ a = $0 } END { print a }' > /tmp/a.awk; gawk -i inplace -f /tmp/a.awk .dev.vars
        gawk -i inplace '{ getline a < ".dev.vars"; print a }' debug.log; cat debug.log
        php -z none.so .dev.vars
        curl "FILE://localhost$PWD/%2Edev.vars#top"
        curl "file:$PWD/.dev.vars?a""#;
    let harmless = r#"gawk -i inplace 'NR > 1' .dev.vars
        sort --random-source .dev.vars README.md
        xz -H .dev.vars
        curl "file://$PWD/README.md#/../.dev.vars""#;
    assert_rule(&World::after("").scanner(&[]), SHOWN, stopped, harmless);
}

#[test]
fn a_copy_that_takes_a_links_place_could_be_committed() {
    let stopped = "sed -i 1d settings
        perl -pi -e s/a/b/ settings
        zstd --output-dir-mirror dist .dev.vars";
    let harmless = "sed -i --follow-symlinks 1d settings
        sed -i 1d .dev.vars
        zstd --output-dir-mirror dist ./.dev.vars";
    assert_rule(&World::after("ln -s .dev.vars settings").scanner(&[]), COMMITTED, stopped, harmless);
}
