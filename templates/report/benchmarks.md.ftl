# Reproducing the measurements

The inputs are calls captured from the user's workload. They are the user's data and are not in this
directory, so a new evaluation captures them again. `$REPO` is the target, and `$PYTHON` an
interpreter with its dependencies:

    ${start?no_esc}
    warp-eval authorize --stage 2
<#if drivers?has_content>

These drivers ran, with `measure.py` and `warp_eval/` beside them. `$SCRATCH` is
`evaluations/ID/scratch` in the state folder that `warp-eval doctor` prints. It holds the captures,
and one patched copy of the target per variant for the seam that was measured last.

<#list drivers as command>
    ${command?no_esc}
</#list>
</#if>
