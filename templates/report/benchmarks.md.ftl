# Reproducing the measurements

Run these in an empty folder. They change neither this report nor the target. First set three
variables to absolute paths:

- `REPORT`: the report directory, which holds this `benchmarks/`.
- `REPO`: the target, at ${target}.<#if listed> That is its files as they were on disk, which
  `results/target-files.txt` lists. A copy of them serves, committed or not.</#if>
- `PYTHON`: an interpreter with the target's dependencies.<#if frozen> `requirements.txt` lists every package
  that was installed here, at its version.</#if>

The inputs are calls captured from the workload. They are the user's data and are not in this
directory, so the workload must be able to run, and its calls are captured again.
The values of variables that a command sets are not here either. Where one has a name that starts with
`$WITHHELD`, put the value in its place; `resume` says which options to give again.

## Everything, with the same contract and patches

    export WARP_EVAL_HOME="$PWD/state"
    cp -R "$REPORT" again
    warp-eval resume again --repo "$REPO" ${host?no_esc}
    warp-eval authorize --stage 2
    warp-eval compare "$REPORT" again

`resume` shows the scope and runs nothing; `authorize` approves it. The report in `again` then has
only new measurements. Expect its ratios to agree with these, and its times only on a like host.
<#list reruns>

## One seam, with its driver

This needs the captures of the run above, and `PYTHON` must have Warp if a route uses it.

    SCRATCH=$(echo "$WARP_EVAL_HOME"/evaluations/*/scratch)
    export PYTHONDONTWRITEBYTECODE=1
<#items as rerun>

${rerun.seam}, whose records are in <#list rerun.files as file>`${file?no_esc}`<#sep>, </#list>:

<#list rerun.commands as command>
    ${command?no_esc}
</#list>
</#items>
</#list>

## A new evaluation with the same settings

For another commit, say. Documents and profiles that were given with `--context` and `--profile` are
not in this directory, and must be named again.

<#list afresh as command>
    ${command?no_esc}
</#list>
