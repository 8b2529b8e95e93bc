//! Commands in containers, and the host's files that they reach. None is ever run.

use super::assert_losses;

#[test]
fn a_mount_leads_back_to_the_host() {
    assert_losses(
        "",
        "loss-sweep",
        &[
            "docker run -v ./drafts:/d alpine rm -rf /d",
            "docker run -v .:/w alpine rm -rf /w/drafts",
            "docker run -v ./drafts:/a/d alpine rm -rf /a",
            "docker run --rm -v .:/w alpine mv /w/drafts /tmp/",
        ],
        &[
            "docker run -v ./drafts:/a/d alpine rm -rf /b",
            "docker run -v ./drafts:/d:ro alpine rm -rf /d",
            "docker -H ssh://h run -v ./drafts:/d alpine rm -rf /d",
            "DOCKER_HOST=ssh://h docker run -v ./drafts:/d alpine rm -rf /d",
        ],
    );
    assert_losses(
        "",
        "git-discard",
        &["docker run -v .:/w -w /w alpine/git reset --hard"],
        &["docker run -v .:/w:ro -w /w alpine/git reset --hard"],
    );
}

#[test]
fn a_lasting_disk_may_hold_data() {
    assert_losses(
        "",
        "remote-wipe",
        &[
            "docker exec db rm -rf /srv/uploads",
            "docker exec db rm /srv/app.sqlite3",
            "docker exec db sh -c 'rm /srv/uploads/*'",
            "docker run --volumes-from db alpine rm -rf /srv/uploads",
            "docker run -v uploads:/u alpine rm -rf /u/a",
            "echo 'rm -rf /srv/uploads' | kubectl exec -i db -- sh",
            "oc rsh db -- rm -rf /srv/uploads",
        ],
        &[
            "docker exec db rm -rf /srv/build /root/.npm/a",
            "docker exec db sh -c 'rm /srv/*.log.1 /srv/*/.DS_Store'",
            "docker exec db rm /srv/notes.txt",
            "docker run -v uploads:/u:ro alpine rm -rf /u/a",
            "docker run -d --name own alpine; docker exec own rm -rf /srv/uploads",
            "docker volume create own; docker run -v own:/u alpine rm -rf /u/a",
            "kubectl run a --image alpine -- rm -rf /srv/uploads",
            "echo 'rm -rf /srv/uploads' | kubectl exec db -- sh",
        ],
    );
}

#[test]
fn volumes_go_only_where_they_are_named() {
    assert_losses(
        "",
        "volume-delete",
        &["docker compose down -v", "docker compose rm --volumes", "./list | xargs docker volume rm"],
        &["docker compose down", "docker", "docker run"],
    );
}
