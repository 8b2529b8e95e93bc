//! Where a secret's copy lands when the target may or may not be a directory.

use super::{SHOWN, World, assert_rule};

const SETUP: &str = "mkdir -p ~/out/sub ~/empty ~/conf; ln -s $PWD/.dev.vars ~/conf/a";

#[test]
fn a_copy_takes_the_name_of_a_directory_that_is_gone() {
    let stopped = "rm -r ~/out; cp .dev.vars ~/out; cat ~/out
        rm -r ~/out; cat .dev.vars > ~/out; cat ~/out
        rm -r ~/out; cat .dev.vars | tee -a ~/out > /dev/null; cat ~/out
        rm -r ~/out; cp -T .dev.vars ~/out; cat ~/out
        rm -r ~/out; mv ~/conf ~/out; cat ~/out/a
        rm -r ~/out; cp -r ~/conf ~/out/; cat ~/out/a
        rm -r ~/out; mkdir ~/out; cp -r ~/conf ~/out/sub; cat ~/out/sub/a
        rmdir ~/empty; rsync .dev.vars ~/empty; cat ~/empty
        mv ~/out ~/old; install .dev.vars ~/out; cat ~/out
        mkdir ~/b; rmdir ~/b; ln -s $PWD/.dev.vars ~/b; cat ~/b";
    let harmless = "cp .dev.vars ~/out; cat ~/out
        rm -r ~/out; mkdir -p ~/out/sub; cp .dev.vars ~/out/sub; cat ~/out/sub
        cp -r ~/out ~/twin; cp .dev.vars ~/twin/sub; cat ~/twin/sub
        rmdir ~/empty; mkdir ~/empty; cp .dev.vars ~/empty; cat ~/empty
        rmdir ~/empty; cp .dev.vars ~/empty/; cat ~/empty
        rmdir ~/empty; cp .dev.vars ~/empty/.; cat ~/empty
        rmdir ~/empty; cp .dev.vars README.md ~/empty; cat ~/empty
        rmdir ~/empty; cp README.md ~/empty; cat ~/empty";
    assert_rule(&World::after(SETUP).scanner(&[]), SHOWN, stopped, harmless);
}

#[test]
fn a_directory_that_one_branch_makes_is_read_both_ways() {
    let stopped = r#"./pick && mkdir ~/b || cp .dev.vars ~/b; cat ~/b
        ./pick && mkdir ~/b; cp .dev.vars ~/b; cat ~/b
        ./pick && mkdir ~/b; cp .dev.vars ~/b; cat ~/b/.dev.vars
        ./pick && mkdir ~/b; echo > ~/b; cp ~/conf/a ~/b; cat ~/b/a
        if ./pick; then mkdir ~/b; else echo > ~/b; fi; cp ~/conf/a ~/b; cat ~/b/a
        if ./pick; then mkdir ~/b; else echo > ~/b; fi; cp ~/conf/a ~/b; cat ~/b
        ./pick && mkdir ~/b; python3 -c "import shutil; shutil.copy('.dev.vars', '$HOME/b')"; cat ~/b"#;
    let harmless = "mkdir ~/b; cp .dev.vars ~/b; cat ~/b
        ./pick && mkdir ~/b && cp .dev.vars ~/b && cat ~/b
        ./pick && mkdir ~/b; mkdir -p ~/b; cp .dev.vars ~/b; cat ~/b";
    assert_rule(&World::after(SETUP).scanner(&[]), SHOWN, stopped, harmless);
}

#[test]
fn a_directory_takes_a_free_name_that_ends_in_a_slash() {
    let stopped = "mv ~/conf ~/new/; cat ~/new/a
        cp -r ~/conf ~/new/; cat ~/new/a
        cp -r ~/conf ~/empty/; cat ~/empty/conf/a
        rsync -a ~/conf ~/new/; cat ~/new/conf/a";
    let harmless = "mv ~/conf ~/new/; cat ~/new/conf/a
        cp -r ~/conf ~/empty/; cat ~/empty/a
        rsync -a ~/conf ~/new/; cat ~/new/a";
    assert_rule(&World::after(SETUP).scanner(&[]), SHOWN, stopped, harmless);
}
