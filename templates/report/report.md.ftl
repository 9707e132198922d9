<#macro labelled claim>(${claim.label?lower_case}) ${claim.text}</#macro>
<#macro bullet claim files=[]>
- **${claim.topic}:** <@labelled claim/><#list files as file> `${file?no_esc}`</#list>
</#macro>
**Report schema:** `${report.schema}`

# ${report.project} Warp evaluation evidence — ${report.subsystem}

**Commit** `${report.commit}` · **Date** ${report.date} · **Status** nothing was applied to the target.

**Authorization:** ${report.authorization}

**Evaluation state:** ${report.state}<#if report.state_detail?has_content> — ${report.state_detail}</#if>

${report.summary?join(" ")}

## Where the time goes

${report.census.intro} Source: `${report.census.file?no_esc}`.

| ID | Operation | Time | Peak mem | Evaluation status |
|---|---|---|---|---|
<#list report.census.rows as row>
| ${row.id} | <#if row.location??>${format.cell(row.operation)} (${format.cell(row.location)})<#else>${row.operation}</#if> | ${row.time.text} | ${row.memory.text} | ${row.status} |
</#list>
<#list report.seams as seam>

## ${seam.id} — ${seam.symbol} (${format.code(seam.location)})

**Cause.** <@labelled seam.cause/><#list seam.lines> Observed: <#items as line>${format.code(line.quote)} at ${format.code(line.place)}<#sep>; </#items>.</#list>

**Workload:** <@labelled seam.workload/>

| Solution | Time | vs baseline | Peak mem | vs baseline | Evidence |
|---|---|---|---|---|---|
<#list seam.solutions as row>
| ${row.solution} | ${row.time.text} | ${row.time_ratio} | ${row.memory.text} | ${row.memory_ratio} | ${row.evidence}<#if row.patch??>; `${row.patch?no_esc}`</#if><#if row.file??>; case ${format.cell(row.case)} in `${row.file?no_esc}`</#if> |
</#list>
<#list seam.regimes>

### Comparison by regime

| Regime | Baseline | Warp | Time difference | Baseline mem | Warp mem | Memory difference |
|---|---|---|---|---|---|---|
<#items as row>
| ${row.regime} | ${row.baseline.text} | ${row.warp.text} | ${row.time_ratio} | ${row.baseline_memory.text} | ${row.warp_memory.text} | ${row.memory_ratio} |
</#items>
</#list>
<#list seam.findings>

### Findings

<#items as note>
<@bullet note.claim note.files/>
</#items>
</#list>
<#list seam.objectives as objective, notes>

### Objective: ${objective}

<#list notes as note>
<@bullet note.claim note.files/>
</#list>
</#list>
</#list>
<#if report.correctness??>

## Correctness

**Oracle:** ${report.correctness.oracle}

**Tolerances fixed before observing candidate output:** ${report.correctness.tolerances}

**Suite proven able to fail:** ${report.correctness.mutants}

**Both sides:** ${report.correctness.corrected} outputs corrected, ${report.correctness.regressed} outputs regressed.

<#list report.correctness.notes as note>
<@bullet note.claim note.files/>
</#list>
</#if>

## Caveats that bound these numbers

<#list report.caveats as claim>
<@bullet claim/>
</#list>

## Environment and reproduction

<#list report.environment as claim>
<@bullet claim/>
</#list>

The commands are in `benchmarks/README.md`, and every answer, approval and result is in `results/journal.jsonl`.

**Artifacts:** patches: ${report.artifacts.patches} · drivers: ${report.artifacts.drivers} · sweeps: ${report.artifacts.sweeps}
