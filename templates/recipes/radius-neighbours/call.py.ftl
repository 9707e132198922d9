<#macro body options roles device>
<#local queries = roles.queries???then("queries", "points")>
        if points.shape[1] not in (2, 3)<#if roles.queries??> or queries.shape[1] != points.shape[1]</#if>:
            return None
        reach = <#if options.reach != 1>${options.reach} * </#if>float(radius)
        if not 1e-15 < reach < 1e15:
            return None
<#if options.precision != roles.points.dtype>
        points = points.astype(np.${options.precision})
<#if roles.queries??>
        queries = queries.astype(np.${options.precision})
</#if>
</#if>
        # The largest value for which `${options.squared?then("squared distance", "distance")} ${options.closed?then("<=", "<")} reach${options.squared?then("**2", "")}` holds, as a squared distance.
        number = points.dtype.type
<#if options.squared>
        limit = number(reach * reach)
<#if !options.closed>
        limit = np.nextafter(limit, number(0))
</#if>
<#else>
        limit = number(reach * reach) * (1 + 8 * np.finfo(number).eps)
        while np.sqrt(number(limit)) ${options.closed?then(">", ">=")} number(reach):
            limit = np.nextafter(number(limit), number(0))
</#if>
        found = route.neighbours(${queries}, points, number(limit), "${options.keep}"${device})
        if found is None:
            return None
        rows, <#if options.layout == "counts">_</#if>columns = found
<#switch options.layout>
<#on "pair array">
        return np.column_stack((rows, columns)).astype(np.${options.dtype}, copy=False)
<#on "index arrays">
        return rows.astype(np.${options.dtype}, copy=False), columns.astype(np.${options.dtype}, copy=False)
<#on "pair list">
        return list(zip(rows.tolist(), columns.tolist()))
<#on "pair set">
        return set(zip(rows.tolist(), columns.tolist()))
<#on "counts">
        return np.bincount(rows, minlength=len(${queries})).astype(np.${options.dtype}, copy=False)
<#on "lists", "arrays">
        ends = np.cumsum(np.bincount(rows, minlength=len(${queries}))).tolist()
        columns = columns.${(options.layout == "lists")?then("tolist()", "astype(np." + options.dtype + ", copy=False)")}
        return [columns[start:end] for start, end in zip([0, *ends], ends)]
</#switch>
</#macro>
