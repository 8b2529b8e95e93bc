//! Clients of clouds and clusters whose harm a list of verbs describes.

use crate::programs::Row;
use crate::programs::row::Role::Rehearsal;
use crate::programs::row::client;
use crate::programs::verbs::{deletes, harmless, wipes};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    client("aws awslocal", "aws s3 ls").abbreviated()
        .options(&[("--dryrun --dry-run --generate-cli-skeleton?", Rehearsal)])
        .also("--profile= --region= --output= --query= --endpoint-url= --color= --ca-bundle= --cli-read-timeout= \
               --cli-connect-timeout= --cli-binary-format= --exclude= --include=")
        .verbs(&[
            harmless("* * help"), harmless("* delete-tags"), harmless("sqs delete-message*"),
            deletes("s3 rm|rb"), deletes("s3 sync").with("--delete"),
            deletes("* delete|delete-*|batch-delete*|admin-delete-*|start-*delete*|*-and-delete-*|\
                     terminate-*|purge-*|destroy-*|deregister-image|schedule-key-deletion|\
                     close-account|release-address"),
        ]),
    client("gsutil", "gsutil ls").options(&[("-n", Rehearsal)]).also("-o= -h= -u= -i= -x= -y= -j=")
        .verbs(&[deletes("rm|rb|del|delete|remove|deletebucket|removebucket|rmdir"), deletes("rsync").with("-d")]),
    client("bq", "bq ls").also("--project_id= --location= --format=").verbs(&[deletes("rm|truncate")]),
    client("helm", "helm list").options(&[("--dry-run?", Rehearsal)])
        .also("-n= --namespace= --kube-context= --kubeconfig= --kube-apiserver= --kube-token= --kube-as-user= \
               --timeout=")
        .verbs(&[deletes("uninstall|un|del|delete")]),
    client("helmfile eksctl kops", "eksctl get cluster")
        .also("-e= -f= -l= -n= --environment= --file= --profile= --region=")
        .verbs(&[deletes("destroy|delete")]),
    client("pulumi", "pulumi preview").options(&[("--preview-only", Rehearsal)])
        .also("-C= -s= -v= --cwd= --stack= --color= --profiling= --tracing= --verbose=")
        .verbs(&[
            deletes("destroy|down|dn"), deletes("stack|env rm|remove"), deletes("state delete"),
            deletes("up|update").with("-y --yes -f --skip-preview"),
        ]),
    client("sam serverless sls sst", "sam validate").also("-s= -r= -c= --stage= --region= --config= --profile=")
        .verbs(&[deletes("delete|remove")]),
    client("fly flyctl", "fly status").also("-a= -c= -t= -o= --app= --config= --access-token= --org=")
        .verbs(&[
            deletes("destroy"), deletes("ips release"), deletes("secrets unset"),
            deletes("apps|app|volumes|volume|vol|v|machine|machines|m|orgs|redis|storage|tigris|mpg|certs \
                     destroy|delete|remove|rm"),
        ]),
    client("vercel vc", "vercel ls")
        .also("-t= -S= -T= -A= -Q= --token= --scope= --team= --cwd= --local-config= --global-config=")
        .verbs(&[
            deletes("remove|rm"), deletes("blob del"), deletes("blob store remove|rm"),
            deletes("project|projects|domains|domain|dns|env|alias|certs|integration|integration-resource|ir \
                     remove|rm"),
        ]),
    client("netlify ntl", "netlify status").verbs(&[deletes("sites:delete|blobs:delete|env:unset")]),
    client("firebase", "firebase use").also("-P= -c= --project= --config= --token=")
        .verbs(&[deletes("*:delete|database:remove|*:destroy")]),
    client("heroku", "heroku apps").also("-a= -r= --app= --remote=")
        .verbs(&[
            wipes("pg:reset|pg:copy|pg:backups:restore"), wipes("pg reset"),
            deletes("destroy|*:destroy|*:delete|addons:remove|config:unset|config:remove|domains:clear"),
            deletes("apps|addons destroy|delete"),
        ]),
    client("wrangler", "wrangler whoami").options(&[("--dry-run", Rehearsal)])
        .also("-c= -e= --config= --env= --cwd= --env-file=")
        .verbs(&[
            harmless("deploy|dev|tail|init|types"), harmless("d1 create|execute|info|export"),
            harmless("* create|get|put|list|info"), harmless("* * create|get|put|list|info"),
            deletes("delete|purge").anywhere().unless("--local"),
        ]),
    client("doctl hcloud railway turso neonctl pscale", "doctl account get").also("-t= -o= --context= --output= --org=")
        .verbs(&[
            harmless("run|list|get|create"), harmless("* list|get|create|describe|show|shell"),
            harmless("* * list|get|create"),
            deletes("delete|destroy").anywhere(),
        ]),
    client("rclone", "rclone ls remote:").options(&[("-n --dry-run -i --interactive", Rehearsal)])
        .also("--config= --log-file= --log-level= --transfers= --checkers= --bwlimit= --exclude= --include= --filter= \
               --min-age= --max-age= --stats=")
        .verbs(&[deletes("purge|delete|deletefile|cleanup"), deletes("sync").unless("--backup-dir= --suffix=")]),
];
