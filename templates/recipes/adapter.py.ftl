<#-- Ends a route's file: it guards a call, passes it to the route and lays out the result.
     Only the imports that it comes to use are kept. -->
<#function value access>
<#if access?last == "__len__()"><#return "len(" + value(access[0..<access?size - 1]) + ")"></#if>
<#local text = (access?first == "<module>")?then("module", 'call["' + access?first + '"]')>
<#list access[1..] as step><#local text += step?starts_with("[")?then("", ".") + step></#list>
<#return text>
</#function>
<#function python option>
<#if option?is_boolean><#return option?then("True", "False")></#if>
<#if option?is_number><#return option?c></#if>
<#if option?is_string><#return '"' + option?j_string + '"'></#if>
<#return "(" + option?map(python)?join(", ") + (option?size == 1)?then(",)", ")")>
</#function>
<#function input role>
<#if role.container == "literal"><#return role.access[1]></#if>
<#if role.container == "number"><#return "number(" + value(role.access) + ")"></#if>
<#local kind = '"${role.dtype}", ${role.rank})'>
<#if role.container == "tensor"><#return "dense_tensor(${value(role.access)}, ${kind}"></#if>
<#local container = {"array": "np.ndarray", "sequence": "(list, tuple)", "jax": "jax.Array"}>
<#return "host_array(${value(role.access)}, ${container[role.container]}, ${kind}">
</#function>
<#function leaves node>
<#if !node.members??><#return (node.form == "none")?then([], [node])></#if>
<#local all = []>
<#list node.members as member><#local all += leaves(member)></#list>
<#return all>
</#function>
<#function contained leaf text>
<#switch leaf.container>
<#on "array"><#return 'as_array(${text}, "${leaf.dtype}")'>
<#on "scalar"><#return 'as_array(${text}, "${leaf.dtype}")[()]'>
<#on "jax"><#return 'jax.numpy.asarray(as_array(${text}, "${leaf.dtype}"))'>
<#on "tensor"><#return "${text}.to(torch.${leaf.dtype})">
<#on "number"><#return "${text}.item()">
</#switch>
<#local listed = text + ".tolist()">
<#if (leaf.inner!"") == "tuple"><#local listed = "list(map(tuple, ${listed}))"></#if>
<#return (leaf.container == "list" || leaf.form == "ragged")?then(listed, "${leaf.container}(${listed})")>
</#function>
<#function laidOut node>
<#if node.form == "none"><#return "None"></#if>
<#if node.members??>
<#local members = node.members?map(laidOut)?sequence>
<#local brackets = {"tuple": ["(", ")"], "list": ["[", "]"], "dict": ["{", "}"]}[node.form]!["module.${node.name}(", ")"]>
<#local text = brackets[0]>
<#list members as member>
<#local text += "\n    " + (node.form == "dict")?then('"${node["keys"][member?index]}": ', "") + member?replace("\n", "\n    ") + ",">
</#list>
<#return text + "\n" + brackets[1]>
</#if>
<#local part = 'found["${node.parts[0]}"]'>
<#switch node.form>
<#on "plain"><#return contained(node, part)>
<#on "pairs"><#return contained(node, 'side_by_side(${part}, found["${node.parts[1]}"], ${node.axis})')>
<#on "counts"><#return contained(node, "counts_per_row(found, rows)")>
<#on "any"><#return contained(node, "(counts_per_row(found, rows) > 0)")>
<#on "offsets"><#return contained(node, "row_offsets(found, rows)")>
<#on "mask"><#return contained(node, "pair_mask(found, rows, columns)")>
<#on "padded">
<#local fill = ["inf", "nan"]?seq_contains(node.fill)?then("np." + node.fill, node.fill)>
<#return contained(node, "padded_rows(found, rows, ${part}, ${fill}, ${node.width!'None'})")>
</#switch>
<#local text = "ragged_rows(found, ${node.groups?then('0', 'rows')}, ${contained(node, part)})">
<#if ["set", "tuple"]?seq_contains(node.container)><#local text = "list(map(${node.container}, ${text}))"></#if>
<#return {"list": text, "dict": "dict(enumerate(${text}))", "ndarray": "object_array(${text})"}[node.outer]>
</#function>
<#assign layout = options.layout, shown = leaves(layout.result), result = laidOut(layout.result)>
<#assign tensors = roles?keys?filter(name -> roles[name].container == "tensor")?sequence>
<#assign givesTensors = shown?filter(leaf -> leaf.container == "tensor")?has_content>
<#assign overflows = shown?filter(leaf -> leaf.width??)?has_content>
import jax
import numpy as np
import torch
from arrays import on_host
from guards import Unproven, dense_tensor, host_array, number
from layouts import as_array, as_tensor
from warp_arrays import callers_device


def serve(call, module<#if warp>, device</#if>):
    """The result for these arguments, or None to leave them to the present code."""
    try:
<#list settings as name, values>
        require_setting(${value(name?split("."))}, ${values?join(", ")})
</#list>
        inputs = {
<#list roles as name, role>
            "${name}": ${input(role)}<#if role.rank == 0 && !["number", "literal"]?seq_contains(role.container)>.item()</#if>,
</#list>
        }
<#if tensors?has_content && shown?filter(leaf -> leaf.dtype?starts_with("float"))?has_content>
        require_no_gradients([<#list tensors as name>${value(roles[name].access)}<#sep>, </#list>])
</#if>
    except (Unproven, AttributeError, LookupError, TypeError, ValueError):
        return None
<#assign arrays = roles?keys?filter(name -> roles[name].rank gt 0)?sequence>
<#assign placed = tensors?filter(name -> roles[name].rank gt 0)?sequence>
<#if givesTensors || requires == "torch">
    place = <#if placed?has_content>inputs["${placed[0]}"].device<#else>"cpu"</#if>
</#if>
<#if requires == "torch">
    for role in ${python(arrays)}:
        inputs[role] = torch.as_tensor(inputs[role], device=place).detach()
<#elseif !warp && placed?has_content>
    for role in ${python(placed)}:
        inputs[role] = on_host(inputs[role])
</#if>
    options = {
<#list options as name, option>
<#if !["layout", "order", "too_costly"]?seq_contains(name)>
        "${name}": <#if option??>${python(option)}<#else>None</#if>,
</#if>
</#list>
        "parts": ${python(layout.parts)},
    }
<#if warp && placed?has_content>
    with callers_device(inputs.values(), device) as device:
        found = ${function}(**inputs, **options, device=device)
<#else>
    found = ${function}(**inputs, **options<#if warp>, device=device</#if>)
</#if>
    if found is None:
        return None
    found = {name: ${givesTensors?then("as_tensor(part, place)", "on_host(part)")} for name, part in found.items()}
<#if result?contains(", rows")>
    rows = len(inputs["${layout.pairs[0]}"])
</#if>
<#if result?contains(", columns")>
    columns = len(inputs["${layout.pairs[1]}"])
</#if>
<#if overflows>
    try:
        return ${result?replace("\n", "\n        ")}
    except OverflowError:
        return None
<#else>
    return ${result?replace("\n", "\n    ")}
</#if>
