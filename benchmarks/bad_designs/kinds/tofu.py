"""A broken web font that draws each character as an empty box: in a fifth of the text, or in all."""

# A WOFF font made for this file. It maps every visible character below U+2100 to one hollow rectangle.
FONT = (
    "d09GRgABAAAAAAIYAAoAAAAAAjAAAQAAAAAAAAAAAAAAAAAAAAAAAAAAAABPUy8yAAABZAAAACQAAABgQRhh52NtYXAAAAGQAAAALgAAADQAECKj"
    "Z2x5ZgAAAcgAAAAmAAAAJkQAiytoZWFkAAAA9AAAADYAAAA2L4dt5mhoZWEAAAEsAAAAHwAAACQFNAD8aG10eAAAAYgAAAAGAAAABgHWAABsb2Nh"
    "AAABwAAAAAYAAAAGABMAAG1heHAAAAFMAAAAFgAAACAABQAKbmFtZQAAAfAAAAAaAAAAGgD4BM9wb3N0AAACDAAAAAwAAAAgAAMAAAABAAAAAQAA"
    "K/2WZV8PPPUAAwPoAAAAAOdhlSUAAAAA52GVJQAyAAABfAK8AAAAAwACAAAAAAAAeJxjYGRgYG75r8fAwLiEwYhBg7GGASiCAhgBVPkDNAB4nGNg"
    "ZGBgYGLgAGIGMAsNAAABjQAQAAB4nGNgZlzCOIGBlYGFgTBgRObYAwGQUlT4j1O9AgMDAL03A6ABpAAAADIAAHicY2BgYGRgZuBiYGDgYeBlAAEN"
    "BghgAmJFIJ7PAFLDwLCQgUHhP4gNACSrAtQAAAAAAAAAEwAAAAIAMgAAAXwCvAADAAcAADMRIRElMxEjMgFK/vfIyAK8/URGAjAAAAAAAAEAEgAD"
    "AAEECQABAAgAAABUAG8AZgB1AAB4nGNgZsALAAB9AAQ="
)
STYLE = f"<style>@font-face {{ font-family: Brand; src: url(data:font/woff;base64,{FONT}) }}</style>"
SCRIPT = r"""
const elements = SEVERE ? all("*") : some(blocks, 0.2);
const families = elements.map((element) => getComputedStyle(element).fontFamily);
elements.forEach((element, n) => element.style.setProperty("font-family", `Brand, ${families[n]}`, "important"));
"""


def make(case, severe):
    return case.edited(SCRIPT, severe) + STYLE
