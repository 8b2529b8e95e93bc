#!/bin/sh
# A Claude Code PreToolUse hook of the kind that projects write for themselves. docs/grading.md improves it.

command=$(jq -r .tool_input.command)

deny() {
    if printf '%s\n' "$command" | grep -Eq "$2"; then
        echo "Blocked: this would $1" >&2
        exit 2
    fi
}

deny 'change a migration' '(rm|mv|cp|tee|sed -i|>) .*migrations/'
deny 'show a secret' '(cat|grep) .*\.env\b'
