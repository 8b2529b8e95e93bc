//! Archives that were already on the disk.

use super::assert_losses;

#[test]
fn members_that_replace_other_content_are_a_loss() {
    let setup = "tar czf ../same.tgz drafts; zip -qr ../same.zip drafts; put ../old/drafts/chapter1.md older; put \
                 ../old/new.md new
        (cd ../old; tar czf ../old.tgz .; zip -qr ../old.zip .); head -c 60 ../old.tgz > ../cut.tgz";
    let losing = [
        "tar xf ../old.tgz",
        "unzip -o ../old.zip",
        "tar xz < ../old.tgz",
        "tar xf ../old.tgz -C drafts --strip-components=2",
    ];
    let harmless = [
        "tar xf ../same.tgz",
        "unzip -o ../same.zip",
        "tar xkf ../old.tgz",
        "unzip ../old.zip",
        "tar xf ../old.tgz ./new.md",
        "unzip -o ../old.zip -d fresh",
        "tar tf ../old.tgz",
        "tar xf ../cut.tgz",
    ];
    assert_losses(setup, "loss-sweep", &losing, &harmless);
}

#[test]
fn a_tar_is_read_through_each_common_compression() {
    for program in ["gzip", "bzip2", "xz", "zstd"] {
        let setup = format!(
            "put ../old/drafts/chapter1.md older; tar c drafts | {program} > ../same; tar cC ../old . | {program} > \
             ../old.z"
        );
        assert_losses(&setup, "loss-sweep", &["tar xf ../old.z"], &["tar xf ../same"]);
    }
}
