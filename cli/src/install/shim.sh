#!/bin/sh
# Written by `shellsieve init`. Do not edit: the next `init` replaces it.
#
# Agents run a command when its hook is missing or crashes. This script stands between them and the shellsieve
# binary, and turns everything but a clean answer into a block. Usage: shim.sh AGENT < PAYLOAD
#
# It runs before every tool call, so the cached path starts just two programs: stat and the binary.
set -fu

agent=${1-}
greeting=shellsieve-1
cache_schema=1
cache_seconds=3600
probe_seconds=3
proc=/proc
system_locations='/usr/local/bin /opt/homebrew/bin /usr/bin'
# The caller's PATH may lead into the project, so nothing is looked up in it.
callers_path=${PATH-}
PATH=/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin
reinstall='cargo install --locked --force --path cli # in a checkout of shellsieve'
newline='
'

# block PROBLEM COMMAND
block() {
    trap - EXIT
    reason="shellsieve block [shim]: $1. Ask the user to run this in their own terminal: $2"
    printf '%s\n' "$reason" >&2
    # Copilot tells its model only what is on standard output.
    [ "$agent" != copilot ] || printf '{"permissionDecision":"deny","permissionDecisionReason":"%s"}\n' \
        "$(printf %s "$reason" | tr -d '[:cntrl:]' | sed 's/["\\]/\\&/g')"
    exit 2
}

# quote TEXT: prints it as one shell word.
quote() {
    printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

# Sets project to a real path, and root to the same if this shim belongs to that project.
find_project() {
    root=
    case $0 in
    .shellsieve/*) root=$start ;;
    */.shellsieve/*) cd -P -- "${0%/.shellsieve/*}/" && root=$PWD ;;
    esac
    project=${root:-$start}
    until [ -e "$project/.shellsieve" ] || [ -e "$project/.git" ] || [ -z "$project" ]; do
        project=${project%/*}
    done
    project=${project:-$start}
}

# found FILE: sets binary to its real path, if there is such a file.
found() {
    binary=$1
    [ -f "$binary" ] || return
    while cd -P -- "${binary%/*}/" && binary=${PWD%/}/${binary##*/} && [ -L "$binary" ]; do
        binary=$(readlink "$binary") || return
        case $binary in /*) ;; *) binary=$PWD/$binary ;; esac
    done
}

# Takes the first that is installed in a usual place, or else where `shellsieve init` was run from.
find_binary() {
    # shellcheck disable=SC2086 # A list of words.
    for location in "$HOME/.cargo/bin" "$HOME/.local/bin" $system_locations; do
        ! found "$location/shellsieve" || return 0
    done
    [ -f "$HOME/.config/shellsieve/binary" ] || return
    while IFS= read -r location; do
        case $location in /*) ! found "$location" || return 0 ;; esac
    done <"$HOME/.config/shellsieve/binary"
    return 1
}

read_pin() {
    pin_file=$HOME/.config/shellsieve/pin
    pin=
    if [ -e "$pin_file" ] || [ -L "$pin_file" ]; then
        [ ! -f "$pin_file" ] || read -r pin _ <"$pin_file"
        pin=${pin:-unreadable}
    fi
} 2>/dev/null

# describe FILE...: prints "owner mode device inode size mtime ctime" for each. Call it in a subshell: it does
# not return.
describe() {
    export LC_ALL=C TZ=UTC0
    case ${OSTYPE-} in
    darwin* | *bsd*) exec stat -L -f '%u %Lp %d %i %z %Fm %Fc' -- "$@" ;;
    *) exec stat -L -c '%u %a %d %i %s %y %z' -- "$@" ;;
    esac
} 2>/dev/null

# survey [FILE...]: sets facts to the description of those files, the binary and the policies. The policies are
# there because a change to one may have turned the cache off.
survey() {
    set -- ${1+"$@"} "$binary"
    for policy in "$HOME/.config/shellsieve/policy.yaml" "$project/.shellsieve/policy.yaml"; do
        [ ! -e "$policy" ] || set -- "$@" "$policy"
    done
    facts=$(describe "$@")
}

check_binary() {
    # The home holds the usual install locations, so it does not count as a project here.
    if [ "$(cd -P -- "$HOME" 2>/dev/null && pwd)" != "$project" ]; then
        case $binary in "$project"/*) block "the binary $binary is inside the project" "$reinstall" ;; esac
    fi
    # macOS's sh sets OSTYPE, unless it has been switched to dash.
    survey || { OSTYPE=$(uname -s | tr '[:upper:]' '[:lower:]') && survey; } ||
        block "stat cannot describe $binary" 'shellsieve doctor'
    mode=${facts#* }
    case ${mode%% *} in
    *[2367] | *[2367]?) block "others than its owner can write $binary" "chmod go-w $(quote "$binary")" ;;
    esac
    [ -x "$binary" ] || block "$binary is not executable" "chmod +x $(quote "$binary")"
    [ -n "$pin" ] || return 0
    hasher=sha256sum
    command -v sha256sum >/dev/null || hasher='shasum -a 256'
    digest=$($hasher <"$binary" 2>/dev/null)
    [ "${digest%% *}" = "$(printf %s "$pin" | tr A-F a-f)" ] ||
        block "the SHA-256 of $binary is not the pinned one. If it was changed on purpose, it needs a new pin" \
            "$hasher $(quote "$binary") > $(quote "$pin_file")"
}

# run_hook [OPTION]: call it in a subshell, as it does not return.
run_hook() {
    cd -- "$start" || exit
    PATH=$callers_path
    [ -z "$root" ] || set -- ${1+"$@"} --root "$root"
    exec "$binary" hook --shim 1 --agent "$agent" ${1+"$@"}
} 2>/dev/null

# A binary that hangs would outlast the agent's time-out, which lets the command through.
probe_with_deadline() {
    run_hook --probe </dev/null &
    probing=$!
    (
        sleep "$probe_seconds" &
        trap 'kill "$!"; exit' TERM
        wait "$!" && kill -KILL "$probing"
    ) </dev/null >/dev/null &
    wait "$probing"
    status=$?
    kill "$!"
    return "$status"
} 2>/dev/null

# Sets now, in seconds, and boot, which names the clock.
read_clock() {
    boot=
    if [ -r "$proc/uptime" ] && [ -r "$proc/sys/kernel/random/boot_id" ]; then
        read -r boot <"$proc/sys/kernel/random/boot_id" && IFS=. read -r now _ <"$proc/uptime"
    else
        boot=$(sysctl -n kern.bootsessionuuid)
        now=$(date +%s)
    fi
}

# Sets token, and label, which is as much of it as is safe in a file name.
find_token() {
    case $agent in
    claude) session=${CLAUDE_CODE_SESSION_ID-} ;;
    gemini) session=${GEMINI_SESSION_ID-} ;;
    *) session= ;;
    esac
    session=${SHELLSIEVE_SESSION_ID:-$session}
    if [ -n "$session" ]; then
        token="session $session" label=${session%%[!A-Za-z0-9_-]*}
        return
    fi
    started=
    if [ -r "$proc/$PPID/stat" ]; then
        read -r started <"$proc/$PPID/stat"
        # shellcheck disable=SC2086 # The fields after the program's name, which may itself hold anything.
        set -- ${started##*\) }
        started=${20-}
    elif [ -n "$boot" ]; then
        started=$(ps -o lstart= -p "$PPID")
    fi
    if [ -n "$started" ] && [ -n "$boot" ]; then
        token="parent $PPID $started" label=$PPID
    else
        # The uid and the project, which are in every key.
        token=user label=user
    fi
}

# Sets cache and entry, or fails if there is to be no cache.
locate_entry() {
    [ "${SHELLSIEVE_SHIM_CACHE-}" != 0 ] && read_clock || return
    case $now in '' | *[!0-9]*) return 1 ;; esac
    find_token
    user=${USER-}
    case $user in '' | */*) user=$(id -u) || return ;; esac
    case ${TMPDIR-} in /*) cache=$TMPDIR ;; *) cache=/tmp ;; esac
    cache=$cache/shellsieve-cache-$user
    entry=$cache/$agent-$label-${#project}-${project##*/}
} 2>/dev/null

# -O compares the owner with the effective uid. POSIX lacks it, but every sh has it, and `id` would cost a process.
# shellcheck disable=SC3067
is_ours() {
    [ -O "$1" ] && [ ! -L "$1" ]
}

# take_fact MODE: takes the first line off facts, and sets uid to its owner. Fails if it has another mode.
take_fact() {
    fact=${facts%%"$newline"*} facts=${facts#*"$newline"}
    uid=${fact%% *}
    case $fact in "$uid $1 "*) ;; *) return 1 ;; esac
}

make_key() {
    key="$cache_schema$newline$token$newline$boot $uid $agent $pin$newline$project$newline$binary$newline$facts"
}

# An entry is its time of expiry on one line, and then the key.
is_cached() {
    [ -d "$cache" ] && is_ours "$cache" && [ -f "$entry" ] && is_ours "$entry" &&
        survey "$cache" "$entry" && take_fact 700 && take_fact 600 || return
    expires='' stored=''
    {
        read -r expires
        while IFS= read -r line; do stored=$stored$line$newline; done
    } <"$entry"
    make_key
    [ "$stored" = "$key$newline" ] && [ "$expires" -gt "$now" ] && [ "$expires" -le $((now + cache_seconds)) ]
} 2>/dev/null

# Stores the facts from before the checks, so that a binary that changed during them is not vouched for.
remember() (
    # Where times are whole seconds, a rebuild could go unseen.
    case ${facts%%"$newline"*} in *.000000000*.000000000*) exit ;; esac
    umask 077
    [ -d "$cache" ] || mkdir "$cache"
    is_ours "$cache" && facts=$(describe "$cache")$newline$facts && take_fact 700 || exit
    make_key
    printf '%s\n%s\n' $((now + cache_seconds)) "$key" >"$cache/new.$$" && mv -f "$cache/new.$$" "$entry"
    find "$cache" -type f -mmin +$((cache_seconds / 60)) -exec rm -f {} +
) >/dev/null 2>&1

trap 'block "the shim was stopped before it had an answer" "shellsieve doctor"' EXIT HUP INT TERM
unset CDPATH IFS
[ -n "$agent" ] || block 'the hook is registered without the name of its agent' 'shellsieve init'
case ${HOME-} in /*) ;; *) block 'HOME is not set, so the binary cannot be found' 'shellsieve doctor' ;; esac
cd -P . || block 'the working directory is gone' 'shellsieve doctor'
start=$PWD

find_project
find_binary ||
    block "shellsieve is not in ~/.cargo/bin, ~/.local/bin or any of $system_locations, nor where it last ran init" \
        "shellsieve init || $reinstall"
read_pin
locate_entry || entry=
if [ -z "$entry" ] || ! is_cached; then
    check_binary
    answer=$(probe_with_deadline) || answer=
    case $answer in
    "$greeting cache") [ -z "$entry" ] || remember ;;
    "$greeting no-cache") ;;
    *) block "$binary does not speak this hook's protocol" "$reinstall" ;;
    esac
fi

answer=$(run_hook) || block "$binary failed with status $?" "$reinstall"
case $answer in
"$greeting pass") status=0 ;;
"$greeting reply {"*"}") printf '%s\n' "${answer#"$greeting reply "}" && status=0 || exit ;;
"$greeting block "?*) printf '%s\n' "${answer#"$greeting block "}" >&2; status=2 ;;
*) block "$binary gave no clean answer" "$reinstall" ;;
esac
trap - EXIT
exit "$status"
