<#function marked span inTable>
  <#switch span.kind>
    <#on "code"><#return inTable?then(format.cell(span.text), format.code(span.text))>
    <#on "file"><#return "`"?no_esc + span.text?no_esc + "`"?no_esc>
    <#on "strong"><#return "**"?no_esc + span.text + "**"?no_esc>
    <#default><#return span.text>
  </#switch>
</#function>
<#macro prose spans inTable=false><#list spans as span>${span?is_string?then(span, marked(span, inTable))}</#list></#macro>
<#macro row cells>
|<#list cells as cell> <@prose cell true/> |</#list>
</#macro>
<#list report.sections as section>
<#if section.title?has_content>

## <@prose section.title/>

</#if>
<#list section.blocks as block>
<#switch block.type>
<#on "Heading">
${"###"[0..<block.level]} <@prose block.text/>
<#on "Paragraph">
<@prose block.text/>${""}
<#on "Bullets">
<#list block.items as item>
- <@prose item/>
</#list>
<#on "Table">
<@row block.columns/>
|<#list block.columns as column>---|</#list>
<#list block.rows as cells>
<@row cells/>
</#list>
</#switch>
<#sep>

</#list>
</#list>
