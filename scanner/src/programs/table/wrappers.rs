//! Programs that run another command.

use crate::process::StartedShell::*;
use crate::programs::Row;
use crate::programs::common::runners::runner;
use crate::programs::common::shells::command_or_shell;
use crate::programs::row::Role::*;
use crate::programs::row::wrapper;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    wrapper("timeout gtimeout", "timeout -k 1 -s INT 5 rm notes.txt").operands(&[Text, Command])
        .also("-k= -s= --kill-after= --signal="),
    wrapper("nohup gnohup", "nohup rm notes.txt > /dev/null"),
    wrapper("time gtime", "command time -f %e -o build/out rm notes.txt").options(&[("-o= --output=", Log)])
        .also("-f= --format="),
    wrapper("nice gnice", "nice -n 5 rm notes.txt").also("-n= --adjustment="),
    wrapper("stdbuf gstdbuf", "stdbuf -o L -e0 rm notes.txt").also("-i= -o= -e= --input= --output= --error="),
    wrapper("setsid", "setsid -w rm notes.txt"),
    wrapper("busybox toybox coreutils", "busybox rm notes.txt").starts(Own).goes_by_name(),
    wrapper("ionice", "ionice -c 3 rm notes.txt").options(&[("-p= -P= -u=", DryRun)])
        .also("-c= -n= --class= --classdata="),
    wrapper("taskset", "taskset -c 0-999 rm notes.txt").operands(&[Text, Command]).options(&[("-p --pid", DryRun)]),
    wrapper("chrt", "chrt -o 0 rm notes.txt").operands(&[Text, Command]).options(&[("-p --pid -m --max", DryRun)])
        .also("-T= -P= -D="),
    wrapper("uclampset", "uclampset -M 512 rm notes.txt").options(&[("-p= --pid= -s --system", DryRun)])
        .also("-m= -M="),
    wrapper("nsenter", "nsenter -F rm notes.txt").starts(Own)
        .also("-t= -S= -G= -m? -u? -i? -n? -p? -U? -r? -w? --target= --setuid= --setgid=").model(command_or_shell),
    wrapper("ltrace", "ltrace -o build/out rm notes.txt").options(&[("-o= --output=", Log)])
        .also("-a= -A= -D= -e= -F= -l= -n= -p= -s= -u= -x= -w="),
    wrapper("sg", "sg users -c 'rm notes.txt'").operands(&[Text, Words]),
    wrapper("setpriv", "setpriv --nnp rm notes.txt")
        .also("--reuid= --regid= --ruid= --rgid= --euid= --egid= --groups= --inh-caps= --ambient-caps= \
               --bounding-set= --securebits= --pdeathsig="),
    wrapper("prlimit", "prlimit --nofile=64 rm notes.txt")
        .also("-p= -o= --pid= --output= -n? -c? -f? -s? -t? -u? -v?"),
    wrapper("linux64 linux32 i386 x86_64", "linux64 rm notes.txt"),
    wrapper("choom", "choom -n 1000 -- rm notes.txt").also("-n= -p= --adjust= --pid="),
    wrapper("numactl", "numactl -N 0 rm notes.txt")
        .also("-i= -m= -N= -C= -p= --interleave= --membind= --cpunodebind= --physcpubind= --preferred="),
    wrapper("pkexec run0", "pkexec --user root rm notes.txt").also("-u= --user="),
    wrapper("gosu su-exec setuidgid", "gosu root rm notes.txt").operands(&[Text, Command]),
    wrapper("chpst", "chpst -u root rm notes.txt").options(&[("-C=", Enter)])
        .also("-u= -U= -b= -e= -n= -l= -L= -m= -d= -o= -p= -f= -c= -t="),
    wrapper("fakeroot fakeroot-sysv fakeroot-tcp", "fakeroot -s build/out rm notes.txt").options(&[("-s=", Log)])
        .also("-l= -f= -i= -b= --lib= --faked= --fd-base="),
    wrapper("faketime", "faketime 2000-01-01 rm notes.txt").operands(&[Text, Command]),
    wrapper("valgrind", "valgrind -q --tool=none rm notes.txt")
        .options(&[("--log-file= --xml-file= --callgrind-out-file= --massif-out-file=", Log)]),
    wrapper("perf", "perf stat -o build/out rm notes.txt").operands(&[Text, Command])
        .options(&[("-o= --output=", Log)]).also("-e= -F= -p= -r= -c= -C= -i= -x= --event= --call-graph="),
    wrapper("xvfb-run", "xvfb-run -a -s -nocursor rm notes.txt")
        .options(&[("-e= --error-file= -f= --auth-file=", Log)])
        .also("-n= -p= -s= -w= --server-num= --server-args= --wait="),
    wrapper("dbus-run-session dbus-launch", "dbus-run-session -- rm notes.txt").also("--config-file= --dbus-daemon="),
    wrapper("systemd-run", "systemd-run --user -d rm notes.txt")
        .options(&[("--working-directory=", Enter), ("-E= --setenv=", Export)])
        .also("-u= -p= -H= -M= --unit= --property= --uid= --gid= --slice= --description="),
    wrapper("caffeinate", "caffeinate -t 1 rm notes.txt").also("-t= -w="),
    wrapper("arch", "arch -arm64 rm notes.txt").also("-arch= -d= -e="),
    wrapper("xcrun", "xcrun -sdk macosx rm notes.txt").also("-sdk= --sdk= --toolchain="),
    wrapper("unbuffer chronic ifne zrun eatmydata catchsegv", "chronic rm notes.txt"),
    wrapper("pee mispipe", "pee 'rm notes.txt' < /dev/null").starts(System).operands(&[Script]),
    wrapper("logsave", "logsave -a build/out rm notes.txt").operands(&[Log, Command]),
    wrapper("ccache sccache distcc", "ccache rm notes.txt"),
    wrapper("rlwrap", "rlwrap -l build/out rm notes.txt").options(&[("-l= -H=", Log)])
        .also("-b= -C= -D= -e= -f= -g= -M= -O= -P= -q= -s= -S= -t= -w= -z="),
    wrapper("proxychains proxychains4 torsocks tsocks", "proxychains -q rm notes.txt").also("-f= -a= -P= -u= -p="),
    wrapper("sshpass", "sshpass -p x rm notes.txt").takes_secrets().options(&[("-f=", Use)]).also("-p= -d= -P="),
    wrapper("tini dumb-init", "tini -- rm notes.txt").also("-p= -e= -r="),
    wrapper("cpulimit", "cpulimit -l 50 -- rm notes.txt").also("-l= -p= -e= -c= --limit="),
    wrapper("firejail", "firejail --quiet rm notes.txt").starts(Own),
    wrapper("cross-env", "cross-env A=1 rm notes.txt"),
    wrapper("uv", "uv run --with x rm notes.txt").takes_secrets().starts(Own)
        .options(&[("--directory=", Enter), ("--env-file=", Use)])
        .also("-p= -w= --with= --with-requirements= --python= --project= --package= --extra= --group= --index=")
        .model(runner),
    wrapper("poetry pipenv pdm hatch rye pixi pipx", "poetry run rm notes.txt").takes_secrets().starts(Own)
        .options(&[("-C= --directory=", Enter)]).also("-e= -P= --spec=").model(runner),
    wrapper("conda mamba micromamba", "conda run -n base rm notes.txt").starts(Own).options(&[("--cwd=", Enter)])
        .also("-n= -p= --name= --prefix=").model(runner),
    wrapper("bundle rbenv pyenv nodenv asdf mise fnm opam direnv brew", "bundle exec rm notes.txt").starts(Own)
        .model(runner),
];
