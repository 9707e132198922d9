<#macro body options roles device>
        if queries.shape[1] != 3 or vertices.shape[1] != 3 or faces.shape[1] != 3:
            return None
        if faces.min() < 0 or faces.max() >= len(vertices):
            return None
        found = route.closest_points(vertices, faces, queries${device})
        if found is None:
            return None
        <#list ["point", "distance", "face"] as part><#if !options.parts?seq_contains(part)>_</#if>${part}<#sep>, </#list> = found
<#if options.parts?size == 1>
        return ${options.parts[0]}.astype(np.${options.dtypes[0]}, copy=False)
<#else>
        return (
<#list options.parts as part>
            ${part}.astype(np.${options.dtypes[part?index]}, copy=False),
</#list>
        )
</#if>
</#macro>
