name: retryx
description: Retry one command, or every network command of a job, when its failure is worth retrying
branding:
  icon: refresh-cw
  color: green

# An input that is left out keeps retryx's default, or the job's RETRYX_* variable.
inputs:
  command:
    description: The command. Without one, the network commands of all later steps are retried in place.
  shell:
    description: What runs the command - bash (the default), sh, pwsh, powershell, cmd, python, or a command line with {0}
  working-directory:
    description: The folder in which to run it
    default: .
  max-retries:
    description: Retries after the first attempt, or inf
  delay:
    description: The first wait, such as 500ms or 5
  max-delay:
    description: The longest wait
  timeout:
    description: The time limit for each attempt
  idle-timeout:
    description: The time that an attempt may go without output
  deadline:
    description: The time limit for everything, waits included
  retry-on:
    description: The failures to retry, such as transient,exit:7
  abort-on:
    description: The failures never to retry
  on-retry:
    description: A command to run before each retry
  fallback:
    description: A command to run if the first ends on a transient failure
  rebase:
    description: With true, a push that lost a race is rebased and pushed again
  rollback:
    description: With true, the work tree is put back before each retry and fallback
  extract:
    description: With text or json, stdout is the answer alone
  done-if:
    description: A command that tells whether a failed attempt did its work after all
  key:
    description: The name under which the Budget counts
  state:
    description: The state file, a redis:// URL, or none
  config:
    description: The config file

outputs:
  attempts:
    description: How many times the command ran
    value: ${{ steps.outputs.outputs.attempts }}
  exit-code:
    description: The exit code of retryx
    value: ${{ steps.outputs.outputs.exit-code }}
  decision:
    description: The Budget's last decision
    value: ${{ steps.outputs.outputs.decision }}
  outputs:
    description: What the command wrote to GITHUB_OUTPUT, as one JSON object
    value: ${{ steps.outputs.outputs.outputs }}

runs:
  using: composite
  steps:
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_SHELL: ${{ inputs.shell }}
        INPUT_MAX_RETRIES: ${{ inputs.max-retries }}
        INPUT_DELAY: ${{ inputs.delay }}
        INPUT_MAX_DELAY: ${{ inputs.max-delay }}
        INPUT_TIMEOUT: ${{ inputs.timeout }}
        INPUT_IDLE_TIMEOUT: ${{ inputs.idle-timeout }}
        INPUT_DEADLINE: ${{ inputs.deadline }}
        INPUT_RETRY_ON: ${{ inputs.retry-on }}
        INPUT_ABORT_ON: ${{ inputs.abort-on }}
        INPUT_ON_RETRY: ${{ inputs.on-retry }}
        INPUT_FALLBACK: ${{ inputs.fallback }}
        INPUT_REBASE: ${{ inputs.rebase }}
        INPUT_ROLLBACK: ${{ inputs.rollback }}
        INPUT_EXTRACT: ${{ inputs.extract }}
        INPUT_DONE_IF: ${{ inputs.done-if }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_STATE: ${{ inputs.state }}
        INPUT_CONFIG: ${{ inputs.config }}
      run: exec bash "$GITHUB_ACTION_PATH/scripts/action" run
    - id: outputs
      if: always()
      shell: bash
      env:
        REPORT_FILE: ${{ steps.run.outputs.report }}
      run: exec bash "$GITHUB_ACTION_PATH/scripts/action" outputs
