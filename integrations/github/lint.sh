#!/usr/bin/env bash
# The second step of action.yml. The inputs arrive in the environment, and no shell ever evaluates them.
set -euo pipefail

# xargs splits at white space and honours quotes, but expands nothing.
words=$(printf '%s\n%s\n' "$INPUT_PATHS" "$INPUT_ARGS" | xargs --no-run-if-empty printf '%s\n')
arguments=()
[[ -z $words ]] || mapfile -t arguments <<<"$words"
[[ -z $INPUT_CHANGED_SINCE ]] || arguments=("--changed-since=$INPUT_CHANGED_SINCE" "${arguments[@]}")

# In a container job another user owns the checkout, and git would refuse to read it.
count=${GIT_CONFIG_COUNT:-0}
export GIT_CONFIG_COUNT=$((count + 1)) "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$GITHUB_WORKSPACE"

if [[ -n $INPUT_SARIF_FILE ]]; then
  # This also leaves a full cache, so the second run costs little.
  warplint --quiet --format sarif --output-file "$INPUT_SARIF_FILE" "${arguments[@]}" || sarif_status=$?
fi
[[ -z $INPUT_PLAN_FILE ]] || arguments=("--plan=$INPUT_PLAN_FILE" "${arguments[@]}")
warplint --format github "${arguments[@]}"
exit "${sarif_status:-0}"
