<#include "prose.html.ftl"><#t>
<#include "plots.html.ftl"><#t>
<#-- The roles keep it a table for a screen reader when a narrow page sets its rows as cards. -->
<#macro table block>
<#local last = plain(block.columns?last), headed = (plain(block.columns?first) == "ID")?then(1, 0)>
<table role="table"<#if last == "Evidence" || last == "Evaluation status"> class="annotated"</#if>>
<thead role="rowgroup"><tr role="row"><#list block.columns as column><th role="columnheader" scope="col"><@prose column/></th></#list></tr></thead>
<tbody role="rowgroup">
<#list block.rows as cells>
<tr role="row"><#list cells as cell><#if cell?index == headed><th role="rowheader" scope="row"><@prose cell/></th><#else><td role="cell" data-column="${plain(block.columns[cell?index])}"><@prose cell/></td></#if></#list></tr>
</#list>
</tbody>
</table>
</#macro>
<#macro patch file>
<details class="patch">
<summary>Read <code>${file}</code></summary>
<#if attachments.patches[file]??>
<pre><#list attachments.patches[file] as text><span<#if text?matches("(diff |\\+\\+\\+ |--- |@@).*")> class="head"<#elseif text?starts_with("+")> class="added"<#elseif text?starts_with("-")> class="removed"</#if>>${text}
</span></#list></pre>
<#else>
<p class="missing">not available</p>
</#if>
</details>
</#macro>
<#macro kernels block>
<div class="beside">
<#if block.source?has_content>
<figure><figcaption>Today's code, at <code>${block.place}</code></figcaption>
<pre tabindex="0">${block.source?join("\n")}</pre></figure>
</#if>
<div>
<#list block.files?filter(file -> attachments.kernels[file]?has_content) as file>
<figure><figcaption>The kernels of <code>${file}</code></figcaption>
<pre tabindex="0">${attachments.kernels[file]?join("\n")?trim}</pre></figure>
</#list>
</div>
</div>
</#macro>
<#macro blocks section>
<#list section.blocks as block>
<#switch block.type>
<#on "Heading">
<h${block.level}><@prose block.text/></h${block.level}>
<#on "Paragraph">
<p class="${block.role}"><@prose block.text/></p>
<#on "Bullets">
<ul class="notes">
<#list block.items as item>
<li><@prose item/></li>
</#list>
</ul>
<#on "Table">
<@table block/>
<#on "Patches">
<#list block.files as file><@patch file/></#list>
<#on "Kernels">
<@kernels block/>
<#on "BarPlot">
<@bars block/>
<#on "LinePlot">
<@lines block/>
</#switch>
</#list>
</#macro>
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${printable(report.project)}: Warp evaluation evidence</title>
<style>
<#include "report.css" parse=false>
</style>
</head>
<body>
<header>
<@blocks report.sections?first/>
<p class="key">Every underlined figure leads to its raw record. A statement is <span class="label measured">measured</span>, <span class="label observed">observed</span> in the source or in a run, a <span class="label hypothesis">hypothesis</span>, or <span class="label unknown">unknown</span>. Rows and colours follow scope, never results.</p>
</header>
<nav aria-label="Sections">
<ul>
<#list report.sections[1..] as section>
<li><a href="#${section.id}">${plain(section.title)?keep_before(" (")?keep_before(" that ")?keep_before(" and ")}</a></li>
</#list>
<#if attachments.records?has_content><li><a href="#records">Raw records</a></li></#if>
</ul>
</nav>
<main>
<#list report.sections[1..] as section>
<section id="${section.id}">
<h2><@prose section.title/></h2>
<@blocks section/>
</section>
</#list>
<#list attachments.records>
<section id="records">
<h2>Raw records</h2>
<#items as file>
<h3><a class="file" href="${file.file}">${file.file}</a></h3>
<#list file.entries as entry>
<details><summary><code>${entry.name}</code>, line ${entry.line}</summary><pre id="${entry.anchor}">${entry.json}</pre></details>
</#list>
</#items>
</section>
</#list>
</main>
</body>
</html>
