<#function printable text><#return text?replace("[\\p{Cc}\\p{Cf}]", " ", "r")></#function>

<#-- The figure that was read from a record, of those that a figure follows from. -->
<#function origin figure>
  <#if !figure.of??><#return figure></#if>
  <#return origin(figure.kind?ends_with("_ratio")?then(figure.of?last, figure.of?first))>
</#function>

<#function address figure>
  <#local read = origin(figure)>
  <#return ("#" + attachments.anchors[read.file][read.case])!read.file>
</#function>

<#function provenance figure>
  <#if figure.of??><#return figure.of?map(each -> provenance(each))?join(" and ")></#if>
  <#return figure.field + " of " + printable(figure.case!"") + " in " + figure.file>
</#function>

<#-- `validate` compares each link of the class "figure" with report.json. A plot only repeats them. -->
<#macro prose spans class="figure">
  <#list spans as span>
    <#if span?is_string>${span}<#t>
    <#else>
      <#switch span.kind>
        <#on "code"><code>${span.text}</code><#t>
        <#on "file"><a class="file" href="${span.text}">${span.text}</a><#t>
        <#on "strong"><strong>${span.text}</strong><#t>
        <#on "missing"><span class="missing">${span.text}</span><#t>
        <#on "label"><#local word = span.text?keep_after("(")?keep_before(")")><span class="label ${word}">${word}</span><#t>
        <#default><a class="${class}" href="${address(span)}" title="${provenance(span)}">${span.text}</a><#t>
      </#switch>
    </#if>
  </#list>
</#macro>

<#function plain spans>
  <#return spans?map(span -> span?is_string?then(span, span.text))?join("")>
</#function>
