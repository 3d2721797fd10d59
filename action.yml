name: warplint
description: Find faulty CUDA kernel launches, and annotate them on the pull request.
branding:
  icon: cpu
  color: green

inputs:
  paths:
    description: Files and folders to lint. Quote a name that holds a space.
    default: .
  args:
    description: More options for warplint, such as `--select all -- -DUSE_CUDA`.
    default: ""
  changed-since:
    description: Report only what the change since this revision touches. The checkout must hold the revision.
    default: ""
  sarif-file:
    description: Also write the findings here as SARIF.
    default: ""
  plan-file:
    description: Also write a plan for warplint-verify here.
    default: ""
  package:
    description: >-
      The path or URL of a warplint wheel. Without one, the warplint on PATH is used, or else this action's source is
      built, which takes minutes and needs Debian 12 or an installed LLVM 22.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    - name: Install warplint
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github/install.sh"'
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
    - name: Run warplint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/integrations/github/lint.sh"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_PLAN_FILE: ${{ inputs.plan-file }}
