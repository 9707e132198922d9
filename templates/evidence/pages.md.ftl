<#-- The packets of `evidence`, or the page of `compare`. -->
<#list pages as page>
# ${page.title}

- Status: **${page.status}**
<#list page.bullets as bullet>
- ${bullet}
</#list>

<#list page.sections as section>
## ${section.title}

<#if section.rows?has_content>
|<#list section.header as name> ${name} |</#list>
|<#list section.header as name>---|</#list>
<#list section.rows as row>
|<#list row as cell> <#if cell.code>${format.cell(cell.text)}<#else>${cell.text}</#if> |</#list>
</#list>
<#else>
<#list section.items as item>
- ${item}
<#else>
None.
</#list>
</#if>

</#list>
</#list>
