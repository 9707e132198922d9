<#-- Widths are in per cent and heights in pixels, so a plot fits any page and its text keeps its size. -->
<#assign HEIGHT = 230, LANE = 14, STYLES = 6>

<#macro bars plot>
<figure class="plot wide">
<figcaption>${plot.title}</figcaption>
<div class="bars">
<#list plot.bars as bar>
<span><@prose bar.label/></span>
<svg height="20" role="img" aria-label="${plain(bar.label)}: ${plain(bar.value)}"><rect class="${bar.segments?has_content?then('track', 'void')}" width="100%" height="20"/><#list bar.segments as part><rect class="shade${part.shade}" x="${part.start}%" width="${part.width}%" height="20"/></#list></svg>
<span class="value"><@prose bar.value "plotted"/></span>
</#list>
</div>
<#list plot.legend>
<ul class="legend"><#items as words><li><svg width="14" height="14" aria-hidden="true"><rect class="shade${words?index}" width="14" height="14"/></svg> ${words}</li></#items></ul>
</#list>
</figure>
</#macro>

<#function level place><#return (HEIGHT * (100 - place))?round / 100></#function>

<#macro marker index>
<#switch index % STYLES>
  <#on 0><circle r="4.5"/><#t>
  <#on 1><path d="M-4-4h8v8h-8z"/><#t>
  <#on 2><path d="M0-5.5 5.3 4.2H-5.3z"/><#t>
  <#on 3><path d="M0-5.6 5.6 0 0 5.6-5.6 0z"/><#t>
  <#on 4><path d="M0 5.5 5.3-4.2H-5.3z"/><#t>
  <#default><path d="M5.5 0-4.2 5.3V-5.3z"/><#t>
</#switch>
</#macro>

<#macro line series index>
<g class="series s${index % STYLES}">
<#list series.dots as dot>
<#if dot.joined><#local before = series.dots[dot?index - 1]><line x1="${before.x}%" y1="${level(before.y)}" x2="${dot.x}%" y2="${level(dot.y)}"/></#if>
<#list dot.samples><g class="samples" transform="translate(9)"><#items as sample><circle cx="${dot.x}%" cy="${level(sample)}" r="1.5"/></#items></g></#list>
<a href="${address(dot.figure)}" tabindex="-1"><title>${series.name} at ${dot.size}: ${dot.figure.text}</title><svg x="${dot.x}%" y="${level(dot.y)}"><@marker index/></svg></a>
</#list>
<#list series.exhausted as x><svg class="exhausted" x="${x}%" y="${10 + 12 * index}"><path d="M-5-5 5 5M5-5-5 5"/></svg></#list>
</g>
</#macro>

<#macro lines plot>
<figure class="plot">
<figcaption>${plot.title}</figcaption>
<div class="axes">
<svg height="${HEIGHT + 42}" role="img" aria-label="${plot.title}, against ${plot.across}, on logarithmic axes. The table below gives each figure.">
<#list plot.levels as tick><line class="grid" x2="100%" y1="${level(tick.at)}" y2="${level(tick.at)}"/><text x="-9" y="${level(tick.at) + 4}" text-anchor="end">${tick.text}</text></#list>
<#list plot.columns as tick><line class="grid" x1="${tick.at}%" x2="${tick.at}%" y2="${HEIGHT}"/><text x="${tick.at}%" y="${HEIGHT + 19}" text-anchor="middle">${tick.text}</text></#list>
<text x="50%" y="${HEIGHT + 38}" text-anchor="middle">${plot.across}</text>
<#if plot.captured??><line class="captured" x1="${plot.captured}%" x2="${plot.captured}%" y2="${HEIGHT}"/></#if>
<#list plot.brackets as bracket>
<#local y = 10 + LANE * bracket?index>
<g class="bracket"><rect x="${bracket.from}%" width="${((bracket.to - bracket.from) * 100)?round / 100}%" height="${HEIGHT}"/><line x1="${bracket.from}%" x2="${bracket.to}%" y1="${y}" y2="${y}"/><#list [bracket.from, bracket.to] as x><line x1="${x}%" x2="${x}%" y1="${y - 4}" y2="${y + 4}"/></#list><text x="${bracket.to}%" dx="5" y="${y + 4}">${bracket?counter?upper_abc}</text></g>
</#list>
<#list plot.lines as series><@line series series?index/></#list>
</svg>
</div>
<ul class="legend">
<#list plot.lines as series>
<li><svg class="series s${series?index % STYLES}" width="30" height="14" aria-hidden="true"><line x2="30" y1="7" y2="7"/><svg x="15" y="7"><@marker series?index/></svg></svg> ${series.name}<#if !series.dots?has_content && !series.exhausted?has_content>: <span class="missing">not measured</span></#if></li>
</#list>
</ul>
<p class="key">Both axes are logarithmic.<#if plot.lines?filter(each -> each.dots?filter(dot -> dot.samples?has_content)?has_content)?has_content> The small dots beside a point are its samples.</#if><#if plot.captured??> The dotted line is the captured size.</#if><#if plot.lines?filter(each -> each.exhausted?has_content)?has_content> A cross is a run that ran out of memory.</#if><#list plot.brackets as bracket> <b>${bracket?counter?upper_abc}</b>: ${bracket.text}.</#list></p>
</figure>
</#macro>
