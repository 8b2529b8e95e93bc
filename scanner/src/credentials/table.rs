//! Where programs take a credential. An option whose own name says so, such as `--password`, needs no row.

use Slot::*;

use crate::text::is_among;

/// A place in a command. Lists are separated by blanks.
#[derive(Clone, Copy)]
pub enum Slot {
    /// The value of each of these options.
    Value(&'static str),
    /// The same, for a wrapper: only before the command that it runs.
    First(&'static str),
    /// The rest of a word that starts with this option. Alone, the option makes the program ask.
    Attached(&'static str),
    /// What follows the sign in the value of each of these options.
    ValueAfter(&'static str, char),
    /// What follows the sign in each operand.
    OperandsAfter(char),
    /// The operands, but for the first few.
    Operands { skip: usize },
    /// The last operand, if one of these options is given.
    LastWith(&'static str),
    /// The last operand, if it follows one with one of these beginnings.
    LastAfter(&'static str),
    /// So many words after one of these keywords, in either case.
    After(&'static str, usize),
    /// Standard input.
    Input,
    /// Standard input, if one of these options is given.
    InputWith(&'static str),
    /// What follows the sign in standard input that is a single word.
    InputAfter(char),
}

pub struct Row {
    programs: &'static str,
    /// Words that must follow the program, in this order. Each is a list of alternatives.
    pub verbs: &'static [&'static str],
    pub slots: &'static [Slot],
}

const fn row(programs: &'static str, verbs: &'static [&'static str], slots: &'static [Slot]) -> Row {
    Row { programs, verbs, slots }
}

#[rustfmt::skip]
const ROWS: &[Row] = &[
    // Databases and queues.
    row("mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump mysqlbinlog mysqlslap mysqlsh \
         mysql_upgrade \
         mariadb mariadb-dump mariadb-admin mariadb-import mariadb-check", &[], &[Attached("-p")]),
    row("mysqladmin mariadb-admin", &[], &[After("password", 1)]),
    row("mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles cqlsh cypher-shell \
         mycli beeline couchbase-cli mydumper myloader", &[], &[Value("-p")]),
    row("redis-cli valkey-cli keydb-cli redis-benchmark", &[], &[Value("-a"), After("auth", 2)]),
    row("sqlcmd bcp osql tsql mssql-cli mosquitto_pub mosquitto_sub mosquitto_rr", &[], &[Value("-P")]),
    row("sqlplus sqlldr expdp impdp rman", &[], &[OperandsAfter('/')]),
    row("influx", &[], &[Value("-t -p")]),
    row("neo4j-admin", &["set-initial-password"], &[Operands { skip: 0 }]),
    row("etcdctl", &[], &[ValueAfter("--user", ':')]),
    row("rabbitmqctl", &["add_user change_password authenticate_user"], &[Operands { skip: 1 }]),
    row("rabbitmqadmin", &[], &[Value("-p")]),
    // The network.
    row("curl", &[],
        &[Value("-u -U --user --proxy-user"), ValueAfter("-E --cert --proxy-cert", ':'),
            ValueAfter("-b --cookie", '=')]),
    row("http https xh xhs", &[], &[Value("-a")]),
    row("ab", &[], &[Value("-A -P")]),
    row("sshpass", &[], &[First("-p")]),
    row("lftp", &[], &[ValueAfter("-u --user", ',')]),
    row("ncftp ncftpget ncftpput", &[], &[Value("-p")]),
    row("plink pscp psftp putty", &[], &[Value("-pw")]),
    row("smbclient smbget smbmap rpcclient net", &[], &[ValueAfter("-U --user", '%')]),
    row("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd ldapcompare ldapmodrdn", &[], &[Value("-w")]),
    row("ldappasswd", &[], &[Value("-s -a")]),
    row("slappasswd", &[], &[Value("-s")]),
    row("snmpwalk snmpget snmpgetnext snmpset snmpbulkwalk snmptable", &[], &[Value("-c -A -X")]),
    row("ipmitool", &[], &[Value("-P")]),
    row("xfreerdp xfreerdp3 wlfreerdp", &[], &[Attached("/p:")]),
    row("rdesktop", &[], &[Value("-p")]),
    row("swaks", &[], &[Value("-ap")]),
    row("nmcli", &[], &[After("password wifi-sec.psk", 1)]),
    row("iwconfig", &[], &[After("key", 1)]),
    row("wpa_passphrase", &[], &[Operands { skip: 1 }]),
    row("ngrok", &[], &[After("authtoken add-authtoken add-api-key", 1)]),
    // `.netrc`, and Redis's own commands and settings.
    row("machine login", &[], &[After("password", 1)]),
    row("AUTH requirepass masterauth", &[], &[Operands { skip: 0 }]),
    // Whatever the program: docker, podman, helm, az, oc, cf and many more agree.
    row("login", &[], &[Value("-p"), Input]),
    row("cargo vault bao wandb", &["login"], &[Operands { skip: 0 }]),
    row("bw", &["login"], &[Operands { skip: 1 }]),
    row("bw", &["unlock"], &[Operands { skip: 0 }]),
    row("cf", &["auth"], &[Operands { skip: 1 }]),
    // Registries, clouds and stores of secrets.
    row("twine", &[], &[Value("-p")]),
    row("poetry uv hatch", &["publish"], &[Value("-p -a")]),
    row("poetry composer", &["config"], &[LastAfter("http-basic. github-oauth. gitlab-oauth. gitlab-token. bearer.")]),
    row("bundle", &["config"], &[OperandsAfter(':')]),
    row("sonar-scanner mvn mvnw gradle gradlew", &[], &[Attached("-Dsonar.login=")]),
    row("cloudflared", &["service", "install"], &[Operands { skip: 0 }]),
    row("az", &["sql postgres mysql mariadb"], &[Value("-p")]),
    row("nuget", &["push"], &[Value("-k")]),
    row("doctl", &[], &[Value("-t")]),
    row("vercel", &[], &[Value("-t")]),
    row("vercel netlify", &["env"], &[Input]),
    row("netlify", &["env:set"], &[Operands { skip: 1 }]),
    row("mc", &["alias", "set"], &[Operands { skip: 3 }]),
    row("rclone", &["obscure"], &[Operands { skip: 0 }]),
    row("aws", &["ssm", "put-parameter"], &[Value("--value")]),
    row("az", &["keyvault", "secret"], &[Value("--value")]),
    row("gcloud", &["secrets"], &[Input]),
    row("gh", &["secret", "set"], &[Value("-b --body"), Input]),
    row("kubectl oc", &["create", "secret"], &[ValueAfter("--from-literal", '=')]),
    row("docker podman wrangler", &["secret", "create put"], &[Input]),
    row("vault bao", &["put patch write"], &[OperandsAfter('=')]),
    row("vault bao", &["unseal"], &[Operands { skip: 0 }]),
    row("fly flyctl supabase doppler infisical", &["secrets", "set"], &[OperandsAfter('=')]),
    row("pulumi", &["config", "set"], &[LastWith("--secret")]),
    row("dotnet", &["user-secrets", "set"], &[Operands { skip: 1 }]),
    row("ansible-vault", &["encrypt_string"], &[Operands { skip: 0 }, Input]),
    row("security", &["add-generic-password add-internet-password"], &[Value("-w")]),
    row("security", &["unlock-keychain create-keychain"], &[Value("-p")]),
    row("security", &["import"], &[Value("-P")]),
    row("pass gopass secret-tool", &["insert store"], &[Input]),
    // Accounts.
    row("sudo", &[], &[InputWith("-S --stdin")]),
    row("chpasswd passwd smbpasswd kinit su vncpasswd cryptsetup", &[], &[Input]),
    row("useradd usermod groupadd", &[], &[Value("-p")]),
    row("htpasswd mosquitto_passwd", &[], &[LastWith("-b"), InputWith("-i")]),
    row("grafana-cli grafana", &["reset-admin-password"], &[Operands { skip: 0 }]),
    row("mkpasswd", &[], &[Operands { skip: 0 }]),
    // Keys and archives.
    row("openssl", &[], &[After("-k -hmac", 1), ValueAfter("-pass -passin -passout -password", ':')]),
    row("openssl", &["passwd"], &[Operands { skip: 0 }, Input]),
    row("gpg gpg2", &[], &[InputWith("--passphrase-fd")]),
    row("ssh-keygen", &[], &[Value("-N -P")]),
    row("keytool jarsigner", &[], &[Value("-new")]),
    row("zip unzip zipcloak", &[], &[Value("-P")]),
    row("7z 7za 7zr 7zz rar unrar", &[], &[Attached("-p")]),
    row("rar", &[], &[Attached("-hp")]),
    row("pdftk", &[], &[After("input_pw user_pw owner_pw", 1)]),
    // How a Basic header is made.
    row("base64", &[], &[InputAfter(':')]),
];

const BUCKETS: usize = 4096;

/// Whether any program's name falls in each bucket, which rules out most words. The compiler fills it.
static IS_TAKEN: [bool; BUCKETS] = {
    let (mut is_taken, mut row) = ([false; BUCKETS], 0);
    while row < ROWS.len() {
        let (names, mut at, mut bucket) = (ROWS[row].programs.as_bytes(), 0, 0);
        while at <= names.len() {
            if at == names.len() || names[at] == b' ' {
                (is_taken[bucket], bucket) = (true, 0);
            } else {
                bucket = mix(bucket, names[at]);
            }
            at += 1;
        }
        row += 1;
    }
    is_taken
};

const fn mix(bucket: usize, byte: u8) -> usize {
    (bucket * 31 + byte as usize) % BUCKETS
}

pub fn rows(program: &str) -> impl Iterator<Item = &'static Row> {
    let candidates = if IS_TAKEN[program.bytes().fold(0, mix)] { ROWS } else { &[] };
    candidates.iter().filter(move |row| is_among(program, row.programs))
}
